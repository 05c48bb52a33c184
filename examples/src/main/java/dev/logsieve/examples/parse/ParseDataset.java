package dev.logsieve.examples.parse;

import static org.apache.spark.sql.functions.lit;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.function.Function;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.jspecify.annotations.Nullable;

/** Adds each request's day with the Dataset API. Each row becomes a typed object, and back. */
public final class ParseDataset implements Function<Dataset<Row>, Dataset<Row>> {
  @Override
  public Dataset<Row> apply(Dataset<Row> logs) {
    Encoder<Request> encoder = Encoders.bean(Request.class);
    return logs.withColumn("dt", lit(null).cast("date"))
        .as(encoder)
        .map((MapFunction<Request, Request>) ParseDataset::withDay, encoder)
        // A bean's columns come out in alphabetical order.
        .select("time", "url", "status", "bytes", "dt");
  }

  private static Request withDay(Request request) {
    Instant time = request.getTime();
    request.setDt(time == null ? null : LocalDate.ofInstant(time, ZoneOffset.UTC));
    return request;
  }

  /** Spark needs getters and setters, and boxed numbers where a field may be missing. */
  public static final class Request {
    private @Nullable Instant time;
    private @Nullable String url;
    private @Nullable Integer status;
    private @Nullable Long bytes;
    private @Nullable LocalDate dt;

    public @Nullable Instant getTime() {
      return time;
    }

    public void setTime(@Nullable Instant time) {
      this.time = time;
    }

    public @Nullable String getUrl() {
      return url;
    }

    public void setUrl(@Nullable String url) {
      this.url = url;
    }

    public @Nullable Integer getStatus() {
      return status;
    }

    public void setStatus(@Nullable Integer status) {
      this.status = status;
    }

    public @Nullable Long getBytes() {
      return bytes;
    }

    public void setBytes(@Nullable Long bytes) {
      this.bytes = bytes;
    }

    public @Nullable LocalDate getDt() {
      return dt;
    }

    public void setDt(@Nullable LocalDate dt) {
      this.dt = dt;
    }
  }
}
