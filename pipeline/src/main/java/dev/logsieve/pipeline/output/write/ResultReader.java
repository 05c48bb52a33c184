package dev.logsieve.pipeline.output.write;

import static org.apache.spark.sql.functions.col;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.output.write.format.CsvLine;
import dev.logsieve.reader.rows.Schemas;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Reads back what {@link ResultWriter} wrote, with the columns and types that it had. */
public final class ResultReader {
  /**
   * Spark reads an empty cell as this, and then as null. By default it would take "" for null too.
   */
  private static final String NO_VALUE = "\0null";

  private ResultReader() {}

  public static Dataset<Row> read(Engine engine, ResultLayout result, Path folder) {
    StructType schema = result.schema();
    DataFrameReader reader = engine.reader().option("timestampFormat", ResultWriter.TIME_FORMAT);
    String path = folder.toString();
    Dataset<Row> stored =
        switch (result.format()) {
          case PARQUET -> reader.schema(schema).parquet(path);
          case TABLE -> throw new IllegalStateException("a table is only printed");
          case JSONL -> reader.schema(schema).json(path);
          case TEXT -> reader.option("lineSep", "\n").text(path).toDF(schema.fieldNames());
          case CSV ->
              reader
                  .schema(flat(schema))
                  .options(
                      Map.of(
                          "header",
                          "true",
                          "escape",
                          "\"",
                          "multiLine",
                          "true",
                          "nullValue",
                          NO_VALUE))
                  .csv(path);
        };
    return stored.select(
        Stream.of(schema.fields())
            .map(field -> typed(field, result.format()))
            .toArray(Column[]::new));
  }

  /** In a CSV, a nested value is JSON text. */
  private static StructType flat(StructType schema) {
    StructType flat = new StructType();
    for (StructField field : schema.fields()) {
      flat =
          flat.add(
              field.name(),
              Schemas.isNested(field.dataType()) ? DataTypes.StringType : field.dataType());
    }
    return flat;
  }

  private static Column typed(StructField field, OutputFormat format) {
    Column column = col(Schemas.quote(field.name()));
    if (format == OutputFormat.CSV && field.dataType().equals(DataTypes.StringType)) {
      column = functions.regexp_replace(column, "^'(?=[" + CsvLine.FORMULA_STARTS + "])", "");
    } else if (format == OutputFormat.CSV && Schemas.isNested(field.dataType())) {
      column = functions.from_json(column, field.dataType());
    }
    return (format == OutputFormat.TEXT ? column.cast(field.dataType()) : column).as(field.name());
  }
}
