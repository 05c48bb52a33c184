package dev.logsieve.pipeline.output.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.LocalSpark;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The Parquet writer against Spark's own, on columns that take each of its paths. */
class QuickParquetTest extends LocalSpark {
  private static final int ROWS = 70_000;

  private final Engine session = ENGINE.session(Map.of());

  private Dataset<Row> table() {
    return session
        .spark()
        .range(0, ROWS, 1, 1)
        .selectExpr(
            "id",
            "if(id % 7 = 0, null, int(hash(id) % 50)) AS few",
            "if(id < 25000, null, 'late') AS late",
            "if(id BETWEEN 15000 AND 45000, null, 'gap') AS gap",
            "string(null) AS never",
            "if(id < 20000, string(id % 3), concat('é', sha2(string(id), 256))) AS outgrows",
            "repeat('数', int(id % 5)) AS short",
            "binary(string(hash(id))) AS bytes",
            "if(id % 11 = 0, null, hash(id) > 0) AS flag",
            "float(hash(id) % 100 / 8) AS single",
            "if(id = 45000, double('-Infinity'), hash(id) / 7) AS wide",
            "CAST(hash(id) % 9999 / 100 AS DECIMAL(6,2)) AS small",
            "CAST(hash(id) AS DECIMAL(18,3)) AS large",
            "CAST(xxhash64(id) AS DECIMAL(30,5)) AS huge",
            "tinyint(id % 100 - 50) AS tiny",
            "smallint(id % 30000 - 9) AS little",
            "date_add('1500-01-01', int(id)) AS day",
            "timestamp_micros(xxhash64(id) % 1000000000000000) AS time");
  }

  private List<BlockMetaData> rowGroups(String output) throws IOException {
    try (ParquetFileReader file =
        ParquetFileReader.open(
            HadoopInputFile.fromPath(
                Storage.of(files(output, "part-").get(0)), new Configuration()))) {
      return file.getRowGroups();
    }
  }

  private List<String> statistics(String output) throws IOException {
    return rowGroups(output).get(0).getColumns().stream()
        .map(column -> column.getStatistics().toString())
        .toList();
  }

  private void writeQuickly(
      Dataset<Row> rows, List<String> partitions, Map<String, String> settings) throws IOException {
    settings.forEach(session.spark().conf()::set);
    Result result = new Result(rows, OutputFormat.PARQUET, partitions);
    assertThat(ResultWriter.write(session, result, Storage.of(folder.resolve("quick"))).writer())
        .isEqualTo("logsieve");
  }

  private long size(String output) throws IOException {
    return Files.size(files(output, "part-").get(0));
  }

  @Test
  void writesWhatSparkWrites() throws IOException {
    Dataset<Row> table = table();
    table.write().parquet(folder + "/spark");
    writeQuickly(table, List.of(), Map.of());
    Dataset<Row> quick = table.sparkSession().read().parquet(folder + "/quick");
    Dataset<Row> spark = table.sparkSession().read().parquet(folder + "/spark");

    assertThat(quick.schema()).isEqualTo(spark.schema());
    assertThat(quick.collectAsList().equals(spark.collectAsList())).isTrue();
    assertThat(statistics("quick")).isEqualTo(statistics("spark"));
    assertThat(rowGroups("quick").get(0).getColumns())
        .filteredOn(ColumnChunkMetaData::hasDictionaryPage)
        .extracting(column -> column.getPath().toDotString())
        .contains("few", "late", "outgrows")
        .doesNotContain("id", "bytes");
    assertThat(size("quick")).isNotEqualTo(size("spark")).isLessThan(size("spark") * 105 / 100);
    // These skip pages by the column index, so they would lose rows to a wrong one.
    for (String filter :
        List.of(
            "late = 'late'",
            "late IS NULL",
            "outgrows > 'éff'",
            "wide < -1e300",
            "day = '1600-01-01'",
            "large > 2147000000")) {
      assertThat(quick.where(filter).count())
          .as(filter)
          .isEqualTo(table.where(filter).count())
          .isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"none", "zstd"})
  void otherReadersTakeSeveralRowGroups(String codec) throws Exception {
    Dataset<Row> table = table();
    table.write().parquet(folder + "/spark");
    writeQuickly(
        table,
        List.of(),
        Map.of("spark.sql.parquet.compression.codec", codec, "parquet.block.size", "2000000"));
    assertThat(rowGroups("quick")).hasSizeGreaterThan(1);

    SparkSession rowByRow =
        ENGINE.session(Map.of("spark.sql.parquet.enableVectorizedReader", "false")).spark();
    assertThat(
            rowByRow
                .read()
                .parquet(folder + "/quick")
                .collectAsList()
                .equals(table.collectAsList()))
        .isTrue();
    String same =
        "SELECT count(*) FROM (FROM '"
            + folder
            + "/quick/*.parquet' INTERSECT ALL FROM '"
            + folder
            + "/spark/*.parquet')";
    assertThat(DuckDb.column(same)).containsExactly(String.valueOf(ROWS));
  }

  @Test
  void anOptionThatItDoesNotKnowIsHonouredBySparksWriterAndRecorded() throws IOException {
    Engine filtering = ENGINE.session(Map.of());
    filtering.spark().conf().set("parquet.bloom.filter.enabled", true);
    Result result =
        new Result(filtering.spark().range(1000).toDF(), OutputFormat.PARQUET, List.of());
    assertThat(ResultWriter.write(filtering, result, Storage.of(folder.resolve("quick"))).writer())
        .isEqualTo("spark");
    assertThat(rowGroups("quick").get(0).getColumns().get(0).getBloomFilterOffset()).isPositive();
  }

  @ParameterizedTest
  @ValueSource(strings = {"few", "short,flag", "single,small", "day,time", "text"})
  void partitionFoldersAreThoseThatSparkMakes(String columns) throws IOException {
    Dataset<Row> table =
        table()
            .where("id < 12")
            .withColumn("text", functions.expr("array('', 'a/b', null, '1:2%')[int(id % 4)]"));
    table.write().partitionBy(columns.split(",", -1)).parquet(folder + "/spark");
    writeQuickly(table, List.of(columns.split(",", -1)), Map.of());

    assertThat(folders("quick")).isEqualTo(folders("spark")).hasSizeGreaterThan(2);
    assertThat(session.reader().parquet(folder + "/quick").drop("bytes").collectAsList())
        .containsExactlyInAnyOrderElementsOf(
            session.reader().parquet(folder + "/spark").drop("bytes").collectAsList());
  }

  private List<Path> folders(String output) throws IOException {
    return files(output, "part-").stream()
        .map(file -> folder.resolve(output).relativize(file.getParent()))
        .distinct()
        .toList();
  }

  @Test
  void sparksLimitOnTheRowsOfAFileHolds() throws IOException {
    writeQuickly(
        table().where("id < 25"), List.of(), Map.of("spark.sql.files.maxRecordsPerFile", "10"));

    assertThat(
            files("quick", "part-").stream()
                .map(file -> session.reader().parquet(file.toString()).count()))
        .containsExactly(10L, 10L, 5L);
  }
}
