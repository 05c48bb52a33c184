package dev.logsieve.reader.source;

import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import dev.logsieve.reader.pushdown.FolderFilter;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.pushdown.PushdownBuilder;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.ValueFormat;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.ReaderFactory;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/** Plans one query's scan: only the columns that it reads, in the folders that it may need. */
final class ScanPlanner {
  private final LogsTable table;
  private final ReadOptions options;
  private final PushdownBuilder.Agreed request;

  ScanPlanner(LogsTable table, PushdownBuilder.Agreed request) {
    this.table = table;
    this.options = table.options().inSessionZone(SparkInternals.sessionZone(SparkSession.active()));
    this.request = request;
  }

  BatchScan plan() throws IOException {
    FolderFilter folders = new FolderFilter(options.folders(), request.offered());
    Configuration hadoop = options.hadoop(table.spark());
    Storage storage = new Storage(hadoop);
    FileListing listing = options.list(storage, folders::mayMatch);
    listing.skippedNote().ifPresent(LoggerFactory.getLogger(LogsieveSource.class)::warn);
    options.folders().check(listing.files());
    ColumnProjection projection = projection();
    FieldSample.check(storage, listing.files(), projection, table.allColumns(), options.records());
    JavaSparkContext context = JavaSparkContext.fromSparkContext(table.spark().sparkContext());
    long splitSize =
        options
            .splitSize()
            .orElse(
                TaskPlanner.usualSplitSize(
                    context.isLocal(), listing.weight(), context.defaultParallelism()));
    Projection rows = request.work().applyTo(projection, Pushdown.USUAL_MEMORY);
    return new BatchScan(
        table.name(),
        rows.schema(),
        TaskPlanner.plan(
            storage, listing.files(), file -> true, splitSize, context.defaultParallelism()),
        new ReaderFactory(
            new JsonFormat(rows, options.records()),
            new RejectRows(projection, options.keepRejects()),
            table.broadcast(hadoop)),
        OptionalLong.of(listing.weight()));
  }

  private ColumnProjection projection() {
    // Where rejects are kept every field is checked, so a column is decoded whole anyway.
    StructType read =
        options.keepRejects()
            ? DataTypes.createStructType(
                Stream.of(request.columns().fieldNames()).map(table.allColumns()::apply).toList())
            : request.columns();
    List<ColumnProjection.Declared> sources =
        Stream.of((options.keepRejects() ? table.allColumns() : read).fields())
            .filter(this::isDeclared)
            .map(ColumnProjection.Declared::of)
            .toList();
    return new ColumnProjection(
        read,
        sources,
        DataTypes.createStructType(
            Stream.of(table.allColumns().fields()).filter(this::isDeclared).toList()),
        options.folders(),
        new ValueFormat(options.times(), options.inferSchema()));
  }

  private boolean isDeclared(StructField field) {
    return !options.keepRejects() || !field.name().equals(LogsieveSource.REJECT_COLUMN);
  }
}
