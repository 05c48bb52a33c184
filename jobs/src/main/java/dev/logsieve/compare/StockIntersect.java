package dev.logsieve.compare;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.intersect.Emit;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.keys.Probes;
import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.intersect.list.ListLayout;
import dev.logsieve.pipeline.expression.FieldPath;
import dev.logsieve.pipeline.input.FileListing;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TimeFormat;
import dev.logsieve.pipeline.output.Result;
import dev.logsieve.pipeline.record.TermShape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** The intersection on Spark's own JSON and CSV readers, with a semi join and no filter. */
record StockIntersect(StockJson json, IntersectJob job, FileListing listFiles) {
  Result result() {
    Dataset<Row> records = records();
    Dataset<Row> list = list();
    Emit emit = job.emit();
    String joinType = emit.keepsMatches() ? "left_semi" : "left_anti";
    Dataset<Row> rows;
    if (emit.isEntries()) {
      rows = list.join(records, "probe", joinType).select("entry").distinct();
    } else if (emit == Emit.KEYS) {
      rows =
          records
              .join(list, "probe", joinType)
              .select(job.match() == Match.EXACT ? "probe" : "key")
              .distinct();
    } else if (job.match() != Match.DOMAIN) {
      rows = records.join(list, "probe", joinType).select(col("line").cast("binary"));
    } else {
      rows =
          records
              .join(list.select(col("probe"), lit(1).as("listed")), "probe", "left_outer")
              .groupBy("id", "line")
              .agg(functions.count("listed").gt(0).as("matched"))
              .where(col("matched").equalTo(emit.keepsMatches()))
              .select(col("line").cast("binary"));
    }
    return new Result(rows.toDF(emit.column()), job.storedAs(), List.of(), 0, Map.of());
  }

  private Dataset<Row> records() {
    StructType declared = schemaOf(job.key().stream().map(FieldPath::keys).toList());
    Dataset<Row> parsed = json.read(declared, TimeFormat.UTC);
    List<FieldPath> parts = job.key();
    if (job.emit().isRecords()) {
      // spark.read.json does not keep the line.
      parsed =
          json.lines()
              .where("trim(value) != ''")
              .select(
                  functions.monotonically_increasing_id().as("id"),
                  col("value").as("line"),
                  functions.from_json(col("value"), parsed.schema()).as("record"));
      parts =
          parts.stream()
              .map(
                  part ->
                      new FieldPath(
                          Stream.concat(Stream.of("record"), part.keys().stream()).toList()))
              .toList();
    }
    Column key =
        functions.trim(
            functions.concat_ws("", parts.stream().map(StockJson::field).toArray(Column[]::new)));
    Dataset<Row> keyed =
        job.emit().isRecords() ? parsed.withColumn("key", key) : parsed.select(key.as("key"));
    return keyed.withColumn(
        "probe",
        job.match() == Match.EXACT ? col("key") : functions.explode_outer(probes(col("key"))));
  }

  private static StructType schemaOf(List<List<String>> paths) {
    StructType schema = new StructType();
    for (String name : paths.stream().map(path -> path.get(0)).distinct().toList()) {
      List<List<String>> below =
          paths.stream()
              .filter(path -> path.size() > 1 && path.get(0).equals(name))
              .map(path -> path.subList(1, path.size()))
              .toList();
      schema = schema.add(name, below.isEmpty() ? DataTypes.StringType : schemaOf(below));
    }
    return schema;
  }

  private Dataset<Row> list() {
    List<ListLayout> layouts = ListFormat.layouts(json.engine().storage(), listFiles, job.list());
    Dataset<Row> list =
        IntStream.range(0, layouts.size())
            .mapToObj(index -> listFile(listFiles.files().get(index).path(), layouts.get(index)))
            .reduce(Dataset::union)
            .orElseThrow()
            .where("url != ''");
    return list.withColumn(
        "probe",
        job.match() == Match.EXACT ? col("url") : functions.get(probes(col("url")), lit(0)));
  }

  private Dataset<Row> listFile(Path file, ListLayout layout) {
    StructType schema =
        TermShape.numbered(Collections.nCopies(layout.width(), DataTypes.StringType));
    Column[] cells =
        Stream.of(schema.fieldNames())
            .map(name -> functions.trim(functions.coalesce(col(name), lit(""))))
            .toArray(Column[]::new);
    return json.engine()
        .reader()
        .schema(schema)
        .option("sep", String.valueOf(layout.separator().symbol()))
        .option("header", layout.rowsSkipped() > 0)
        .option("escape", "\"")
        .option("encoding", job.list().encoding().name())
        .csv(file.toString())
        .select(cells[layout.column()].as("url"), functions.concat_ws("\t", cells).as("entry"));
  }

  /** Spark has nothing built in for these, so people write a UDF. */
  private Column probes(Column url) {
    Match match = job.match();
    UDF1<String, String[]> all =
        text -> {
          Probes probes = new Probes(match);
          List<String> found = new ArrayList<>();
          Slice probe = text.isEmpty() ? null : probes.of(Slice.of(text));
          while (probe != null) {
            found.add(probe.toString());
            probe = probes.advance(probe) ? probe : null;
          }
          return found.toArray(String[]::new);
        };
    return functions.udf(all, DataTypes.createArrayType(DataTypes.StringType)).apply(url);
  }
}
