package dev.logsieve.examples.parse;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.timestamp_micros;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoUnit;
import java.util.Iterator;
import java.util.function.Function;
import org.apache.commons.collections4.IteratorUtils;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Parses JSON from text with the RDD API. {@code createDataFrame} takes a declared schema, so there
 * is no inference pass. A bad line becomes a row with only {@code bad_line}: throwing would fail
 * the job, and skipping it would lose it without a trace.
 */
public final class ParseRdd {
  private static final StructType SCHEMA =
      StructType.fromDDL("time BIGINT, url STRING, status INT, bytes BIGINT, bad_line STRING");

  private ParseRdd() {}

  public static Dataset<Row> parse(SparkSession spark, JavaRDD<String> lines) {
    return spark
        .createDataFrame(lines.mapPartitions(ParseRdd::parsePartition), SCHEMA)
        .withColumn("time", timestamp_micros(col("time")));
  }

  /**
   * A parser is costly to make, so each partition has one. Returning an iterator, and not a list,
   * keeps the partition out of memory.
   */
  private static Iterator<Row> parsePartition(Iterator<String> lines) {
    ObjectMapper parser = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    return IteratorUtils.transformedIterator(lines, line -> parseLine(parser, line));
  }

  private static Row parseLine(ObjectMapper parser, String line) {
    try {
      JsonNode request = parser.readValue(line, ObjectNode.class);
      // A row must have the Java types of the schema's columns. A TIMESTAMP's Java type depends
      // on the session's settings, so the time is passed as microseconds.
      return RowFactory.create(
          field(
              request,
              "time",
              text -> ChronoUnit.MICROS.between(Instant.EPOCH, OffsetDateTime.parse(text))),
          field(request, "url", text -> text),
          field(request, "status", Integer::valueOf),
          field(request, "bytes", Long::valueOf),
          null);
    } catch (JsonProcessingException | DateTimeException | NumberFormatException bad) {
      return RowFactory.create(null, null, null, null, line);
    }
  }

  /**
   * Any field may be missing, and a line may be just null. Jackson's own asInt would give 0 for
   * that, and for any text.
   */
  private static @Nullable Object field(
      @Nullable JsonNode request, String name, Function<String, Object> type) {
    return request != null && request.hasNonNull(name)
        ? type.apply(request.get(name).asText())
        : null;
  }
}
