package dev.logsieve.compare.baseline;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Schemas;
import java.time.ZoneOffset;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** The JSON as spark.read.json gives it, with the expressions that people write over it. */
public record StockJson(Engine engine, FileListing files, Schema schema) {
  /** Where the schema comes from. */
  public enum Schema {
    DECLARED,
    INFERRED;

    public String description() {
      return this == DECLARED
          ? "spark.read.schema(...).json"
          : "spark.read.json, with schema inference";
    }
  }

  /** Spark discovers no partitions in a list of files, so the values come from each row's path. */
  Dataset<Row> read(TypeSettings types) {
    Dataset<Row> records = read(types.schema(), types.times());
    for (StructField column : types.folders().schema().fields()) {
      Column name =
          functions.regexp_extract(
              functions.input_file_name(), "/" + Pattern.quote(column.name()) + "=([^/]*)/", 1);
      records =
          records.withColumn(
              column.name(),
              functions.url_decode(functions.url_decode(name)).cast(column.dataType()));
    }
    return records;
  }

  public Dataset<Row> read(StructType declared, TimeFormat times) {
    DataFrameReader reader = engine.reader().option("timeZone", times.zone().getId());
    if (times.pattern() != null) {
      reader.option("timestampFormat", times.pattern());
    }
    return (schema == Schema.DECLARED ? reader.schema(declared) : reader).json(paths());
  }

  Dataset<Row> lines() {
    return engine.reader().text(paths());
  }

  private String[] paths() {
    return files.files().stream().map(file -> file.path().toString()).toArray(String[]::new);
  }

  private static Column field(FieldPath path) {
    return col(path.keys().stream().map(Schemas::quote).collect(joining(".")));
  }

  /** A term over what {@link #read} gave. */
  public Column term(Dataset<Row> records, Term term, TimeFormat times) {
    Column value = field(term.field());
    if (!List.of(records.columns()).contains(term.field().keys().get(0))) {
      value = lit(null).cast(term.fieldType());
    } else if (schema == Schema.INFERRED) {
      value =
          Schemas.isScalar(term.fieldType())
              ? value.cast(term.fieldType())
              : functions.from_json(functions.to_json(value), term.fieldType());
    }
    String zone = times.zone().getId();
    boolean shifted =
        !times.zone().normalized().equals(ZoneOffset.UTC)
            && term.fieldType().equals(DataTypes.TimestampType);
    Column local = shifted ? functions.from_utc_timestamp(value, zone) : value;
    return switch (term.kind()) {
      case VALUE, NORMALIZED -> value;
      case MINUTE, HOUR -> {
        Column start = functions.date_trunc(term.kind().name(), local);
        yield shifted ? functions.to_utc_timestamp(start, zone) : start;
      }
      case DAY -> functions.to_date(local);
      case MONTH -> functions.trunc(local, "month");
      case HOST -> functions.lower(functions.parse_url(value, lit("HOST")));
      case PATH -> functions.parse_url(value, lit("PATH"));
    };
  }
}
