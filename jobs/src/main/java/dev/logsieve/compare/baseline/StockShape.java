package dev.logsieve.compare.baseline;

import static java.util.stream.Collectors.joining;

import dev.logsieve.ingest.IngestJob;
import dev.logsieve.ingest.Rule;
import dev.logsieve.ingest.RuleCompiler;
import dev.logsieve.ingest.ShapedJob;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** An ingest's rules, columns and dropped fields as one query over Spark's own reader. */
final class StockShape {
  private StockShape() {}

  /** Returns the result's columns before partitioning. */
  static Dataset<Row> apply(StockJson json, ShapedJob shaped) {
    IngestJob job = shaped.job();
    SparkSession spark = json.engine().spark();
    RuleCompiler.prepare(spark, job);
    job.shape().parameters().hideFromEvents(spark);
    typedRecords(json, shaped).createOrReplaceTempView(RuleCompiler.VIEW);

    Map<String, String> derived = new HashMap<>();
    StringJoiner conditions = new StringJoiner(" AND ").add("true");
    for (Rule rule : job.shape().rules()) {
      switch (rule.kind()) {
        case EXCLUDE -> conditions.add(rule.inBrackets() + " IS NOT TRUE");
        case REQUIRE -> conditions.add(rule.inBrackets() + " IS NOT FALSE");
        case COLUMN -> derived.put(rule.name(), rule.inBrackets());
      }
    }
    StructType result = shaped.columns().schema();
    String columns =
        Stream.of(result.fieldNames())
            .map(
                name ->
                    derived.getOrDefault(name, Schemas.quote(name)) + " AS " + Schemas.quote(name))
            .collect(joining(", "));
    Dataset<Row> rows =
        spark.sql(
            "SELECT " + columns + " FROM " + RuleCompiler.VIEW + " WHERE " + conditions,
            job.shape().parameters().values());
    spark.conf().set("spark.sql.session.timeZone", "UTC");
    // This leaves out the nested fields that only the rules read.
    return rows.to(result);
  }

  /** Spark's reader knows a record's file, but not its offset. */
  private static Dataset<Row> typedRecords(StockJson json, ShapedJob shaped) {
    TypeSettings types = shaped.job().types();
    StructType fields = shaped.read();
    Dataset<Row> records =
        json.read(new TypeSettings(fields, types.folders(), types.times(), types.isAuto()));
    Column source =
        functions.struct(
            functions.regexp_replace(functions.input_file_name(), "^file:(//)?", "").as("file"),
            functions.lit(null).cast(DataTypes.LongType).as("offset"));
    return records.select(
        NamedTerm.allOf(fields).stream()
            .map(
                field ->
                    (SourceColumn.is(field.name(), fields)
                            ? source
                            : json.term(records, field.term(), types.times()))
                        .as(field.name()))
            .toArray(Column[]::new));
  }
}
