package dev.logsieve.compare.baseline;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.intersect.Emit;
import dev.logsieve.intersect.IntersectJob;
import dev.logsieve.intersect.keys.JoinKeys;
import dev.logsieve.intersect.keys.Key;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.intersect.list.ListLayout;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The intersection on Spark's own JSON and CSV readers, with no filter. */
record StockIntersect(StockJson json, IntersectJob job, FileListing listFiles) {
  public Result result() {
    Emit emit = job.matching().emit();
    Dataset<Row> records = records(emit.isRecords() || emit.columns().length > 1);
    Dataset<Row> list = list();
    String joinType = emit.keepsMatches() ? "left_semi" : "left_anti";
    Dataset<Row> rows =
        switch (emit) {
          case KEYS ->
              records
                  .join(list, "join_key", joinType)
                  .select(job.matching().match() == Match.EXACT ? "join_key" : "key")
                  .distinct();
          case ENTRIES, UNMATCHED_ENTRIES ->
              list.join(records, "join_key", joinType).select("entry").distinct();
          case RECORDS, UNMATCHED_RECORDS ->
              (job.matching().hasSeveralJoinKeys()
                      ? byAnyKey(records, list, emit)
                      : records.join(list, "join_key", joinType))
                  .select(col("line").cast("binary"));
          case MATCHES ->
              records
                  .join(list, "join_key")
                  .select("id", "key", "list", "entry", "line")
                  .distinct()
                  .drop("id");
          case ENTRY_COUNTS ->
              records
                  .join(list, "join_key")
                  .groupBy("list", "entry")
                  .agg(functions.count_distinct(col("id")));
        };
    return new Result(rows.toDF(emit.columns()), job.storedAs(), List.of());
  }

  private static Dataset<Row> byAnyKey(Dataset<Row> records, Dataset<Row> list, Emit emit) {
    return records
        .join(list.select(col("join_key"), lit(1).as("listed")), "join_key", "left_outer")
        .groupBy("id", "line")
        .agg(functions.count("listed").gt(0).as("matched"))
        .where(col("matched").equalTo(emit.keepsMatches()));
  }

  /** The record is the column level0, an element of its first array level1, and so on. */
  private Dataset<Row> records(boolean withLines) {
    Key key = job.matching().key();
    Dataset<Row> parsed = json.read((StructType) typeAt(0, List.of()), TimeFormat.UTC);
    // spark.read.json does not keep the line.
    Dataset<Row> rows =
        withLines
            ? json.lines()
                .where("trim(value) != ''")
                .select(
                    functions.monotonically_increasing_id().as("id"),
                    col("value").as("line"),
                    functions.from_json(col("value"), parsed.schema()).as("level0"))
            : parsed.select(functions.struct("*").as("level0"));
    for (int depth = 0; depth < key.arrays().size(); depth++) {
      rows =
          rows.withColumn(
              "level" + (depth + 1),
              functions.explode_outer(field(depth, key.arrays().get(depth))));
    }
    Column[] parts =
        key.parts().stream().map(part -> field(part.depth(), part.path())).toArray(Column[]::new);
    Match match = job.matching().match();
    return rows.withColumn("key", functions.trim(functions.concat_ws("", parts)))
        .withColumn(
            "join_key",
            match == Match.EXACT ? col("key") : functions.explode_outer(ofKey(match, col("key"))));
  }

  private static Column field(int depth, FieldPath path) {
    Column column = col("level" + depth);
    for (String name : path.keys()) {
      column = column.getField(name);
    }
    return column;
  }

  /** The type that the key needs at a path inside the record or an element. */
  private DataType typeAt(int depth, List<String> path) {
    Key key = job.matching().key();
    Stream<FieldPath> array = key.arrays().stream().skip(depth).limit(1);
    if (depth < key.arrays().size() && key.arrays().get(depth).keys().equals(path)) {
      return DataTypes.createArrayType(typeAt(depth + 1, List.of()));
    }
    List<StructField> fields =
        Stream.concat(
                array,
                key.parts().stream().filter(part -> part.depth() == depth).map(Key.Part::path))
            .map(FieldPath::keys)
            .filter(
                names -> names.size() > path.size() && names.subList(0, path.size()).equals(path))
            .map(names -> names.subList(0, path.size() + 1))
            .distinct()
            .map(
                names ->
                    DataTypes.createStructField(names.get(path.size()), typeAt(depth, names), true))
            .toList();
    return fields.isEmpty() ? DataTypes.StringType : DataTypes.createStructType(fields);
  }

  private Dataset<Row> list() {
    Match match = job.matching().match();
    List<List<ListLayout>> layouts =
        Uncheck.get(
            () ->
                ListFormat.layouts(
                    json.engine().storage(), listFiles, job.list(), match, job.isMatchChosen()));
    return IntStream.range(0, layouts.size())
        .mapToObj(index -> listFile(listFiles.files().get(index).path(), layouts.get(index).get(0)))
        .reduce(Dataset::union)
        .orElseThrow()
        .where("url != ''")
        .withColumn("join_key", match == Match.EXACT ? col("url") : ofEntry(match, col("url")));
  }

  private Dataset<Row> listFile(Path file, ListLayout layout) {
    ListLayout.Columns columns = layout.columns();
    StructType schema =
        NumberedColumns.schema(Collections.nCopies(columns.width(), DataTypes.StringType));
    Column[] cells =
        Stream.of(schema.fieldNames())
            .map(name -> functions.trim(functions.coalesce(col(name), lit(""))))
            .toArray(Column[]::new);
    return json.engine()
        .reader()
        .schema(schema)
        .option("sep", String.valueOf(columns.separator().symbol()))
        .option("header", layout.dataOffset() > 0)
        .option("escape", "\"")
        .option("encoding", job.list().encoding().name())
        .csv(file.toString())
        .select(
            cells[columns.url()].as("url"),
            functions.concat_ws("\t", cells).as("entry"),
            lit(layout.list()).as("list"));
  }

  /** Spark has nothing built in for these, so people write a UDF. */
  private static Column ofKey(Match match, Column key) {
    UDF1<String, String[]> all =
        text -> {
          List<String> found = new ArrayList<>();
          if (!text.isEmpty()) {
            new JoinKeys(match).forEach(Slice.of(text), joinKey -> found.add(joinKey.toString()));
          }
          return found.toArray(String[]::new);
        };
    return functions.udf(all, DataTypes.createArrayType(DataTypes.StringType)).apply(key);
  }

  private static Column ofEntry(Match match, Column url) {
    UDF1<String, @Nullable String> one =
        text -> {
          try {
            return text.isEmpty() ? null : new JoinKeys(match).ofEntry(Slice.of(text)).toString();
          } catch (Rejection noHost) {
            return null;
          }
        };
    return functions.udf(one, DataTypes.StringType).apply(url);
  }
}
