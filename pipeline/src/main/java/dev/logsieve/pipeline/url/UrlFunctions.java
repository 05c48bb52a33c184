package dev.logsieve.pipeline.url;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.Slice;
import java.util.Objects;
import java.util.function.BiFunction;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** url_host and url_path. Spark's parse_url fails on URLs as logs have them. */
public final class UrlFunctions {
  private static final ThreadLocal<UrlParts> PARTS = ThreadLocal.withInitial(UrlParts::new);

  private UrlFunctions() {}

  public static void register(SparkSession spark) {
    spark
        .udf()
        .register(
            "url_host",
            (UDF1<Object, String>) url -> part(url, UrlParts::host),
            DataTypes.StringType);
    spark
        .udf()
        .register(
            "url_path",
            (UDF1<Object, String>) url -> part(url, UrlParts::path),
            DataTypes.StringType);
  }

  private static @Nullable String part(
      @Nullable Object url, BiFunction<UrlParts, Slice, @Nullable Slice> which) {
    if (url != null && !(url instanceof String)) {
      throw UserException.usage(
          "url_host and url_path take a STRING.", "Name the field that holds the URL.");
    }
    return url == null
        ? null
        : Objects.toString(which.apply(PARTS.get(), Slice.of((String) url).trim()), null);
  }
}
