package dev.logsieve.examples.parse;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.from_json;

import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;

/**
 * Parses JSON from text with the DataFrame API. {@code from_json} takes a declared schema, so there
 * is no inference pass. A bad line is kept whole in {@code bad_line}, with null in the fields that
 * could not be read. Without that column, it would look like a record with no fields.
 */
public final class ParseDataFrame {
  private static final StructType SCHEMA =
      StructType.fromDDL("time TIMESTAMP, url STRING, status INT, bytes BIGINT, bad_line STRING");

  private ParseDataFrame() {}

  public static Dataset<Row> parse(Dataset<String> lines) {
    return lines
        .select(
            from_json(col("value"), SCHEMA, Map.of("columnNameOfCorruptRecord", "bad_line"))
                .as("request"))
        .select("request.*");
  }
}
