package dev.logsieve.benchmarks.studies;

import static java.util.stream.Collectors.joining;
import static org.apache.spark.sql.functions.col;

import dev.logsieve.pipeline.engine.Engine;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;

/** Three tables of TPC-DS, with all their columns, as Parquet. */
record TpcDsTables(Path sales, Path items, Path dates) {
  private static final int CHUNKS = 8;

  /** At scale 1, all of TPC-DS is about 1 GB of text. */
  static TpcDsTables at(Lab lab, double scale) throws IOException {
    return new TpcDsTables(
        stored(lab, Table.STORE_SALES, scale),
        stored(lab, Table.ITEM, scale),
        stored(lab, Table.DATE_DIM, scale));
  }

  Dataset<Row> sales(Engine engine) {
    return engine.spark().read().parquet(sales.toString());
  }

  Dataset<Row> items(Engine engine) {
    return engine.spark().read().parquet(items.toString());
  }

  Dataset<Row> dates(Engine engine) {
    return engine.spark().read().parquet(dates.toString());
  }

  private static Path stored(Lab lab, Table table, double scale) throws IOException {
    return lab.bench()
        .kept(
            "tpcds-" + scale + "-" + table.getName(),
            folder ->
                generate(lab.engine(), table, scale)
                    .write()
                    .mode("overwrite")
                    .parquet(folder.toString()));
  }

  private static Dataset<Row> generate(Engine engine, Table table, double scale) {
    JavaRDD<Row> text =
        engine
            .context()
            .parallelize(IntStream.rangeClosed(1, CHUNKS).boxed().toList(), CHUNKS)
            .flatMap(
                chunk -> {
                  Session session =
                      Session.getDefaultSession()
                          .withTable(table)
                          .withScale(scale)
                          .withParallelism(CHUNKS)
                          .withChunkNumber(chunk);
                  return Results.constructResults(table, session).iterator();
                })
            .map(rowAndChildren -> RowFactory.create(rowAndChildren.get(0).toArray()));
    String asText =
        Stream.of(table.getColumns())
            .map(column -> column.getName() + " STRING")
            .collect(joining(", "));
    return Rdds.table(engine, text, asText)
        .select(
            Stream.of(table.getColumns())
                .map(column -> col(column.getName()).cast(sql(column.getType())))
                .toArray(Column[]::new));
  }

  private static String sql(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> "bigint";
      case INTEGER -> "int";
      case DECIMAL ->
          "decimal("
              + type.getPrecision().orElseThrow()
              + ","
              + type.getScale().orElseThrow()
              + ")";
      case CHAR, VARCHAR, DATE, TIME -> "string";
    };
  }
}
