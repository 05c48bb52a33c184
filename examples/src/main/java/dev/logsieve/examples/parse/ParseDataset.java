package dev.logsieve.examples.parse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import java.sql.Timestamp;
import java.util.Iterator;
import java.util.Objects;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.api.java.function.MapPartitionsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.jspecify.annotations.Nullable;

/**
 * Parses JSON from text with the Dataset API. The class {@link Request} is the schema, for Jackson
 * and for Spark, so there is no inference pass. A bad line becomes a request with only {@code
 * badLine}.
 */
public final class ParseDataset {
  private ParseDataset() {}

  /** Spark orders a bean's columns alphabetically. Select them for another order. */
  public static Dataset<Request> parse(Dataset<String> lines) {
    return lines.mapPartitions(
        (MapPartitionsFunction<String, Request>) ParseDataset::parsePartition,
        Encoders.bean(Request.class));
  }

  private static Iterator<Request> parsePartition(Iterator<String> lines) {
    ObjectReader parser =
        new ObjectMapper()
            .readerFor(Request.class)
            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .withoutFeatures(
                DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
                DeserializationFeature.ACCEPT_FLOAT_AS_INT);
    return IteratorUtils.transformedIterator(lines, line -> parseLine(parser, line));
  }

  private static Request parseLine(ObjectReader parser, String line) {
    try {
      // A line may be just null.
      return Objects.requireNonNullElseGet(parser.readValue(line), Request::new);
    } catch (JsonProcessingException bad) {
      Request request = new Request();
      request.setBadLine(line);
      return request;
    }
  }

  /** Spark needs getters and setters, and boxed numbers where a field may be missing. */
  public static final class Request {
    // Jackson keeps the milliseconds of this type. Its module for java.time would keep more.
    private @Nullable Timestamp time;
    private @Nullable String url;
    private @Nullable Integer status;
    private @Nullable Long bytes;
    private @Nullable String badLine;

    public @Nullable Timestamp getTime() {
      return time;
    }

    public void setTime(@Nullable Timestamp time) {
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

    public @Nullable String getBadLine() {
      return badLine;
    }

    public void setBadLine(@Nullable String badLine) {
      this.badLine = badLine;
    }
  }
}
