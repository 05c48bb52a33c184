package dev.logsieve.reader.source;

import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.ReaderFactory;
import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;
import org.slf4j.LoggerFactory;

/** Plans one query's scan: only the columns that it reads, in the folders that it may need. */
final class LogsScanBuilder implements SupportsPushDownRequiredColumns, SupportsPushDownV2Filters {

  private final LogsTable table;
  private final ReadOptions options;
  private StructType read;
  private FolderFilter folders;

  LogsScanBuilder(LogsTable table) {
    this.table = table;
    this.options = table.options();
    this.read = table.allColumns();
    this.folders = new FolderFilter(options.folders(), List.of());
  }

  /** Where rejects are kept every field is checked, so a column is decoded whole anyway. */
  @Override
  public void pruneColumns(StructType required) {
    read =
        options.keepRejects()
            ? DataTypes.createStructType(
                Stream.of(required.fieldNames()).map(table.allColumns()::apply).toList())
            : required;
  }

  /** Filters only skip folders. Spark still applies every one to the rows. */
  @Override
  public Predicate[] pushPredicates(Predicate[] filters) {
    folders = new FolderFilter(options.folders(), List.of(filters));
    return filters;
  }

  @Override
  public Predicate[] pushedPredicates() {
    return folders.used();
  }

  @Override
  public BatchScan build() {
    return ReadException.explaining(this::plan);
  }

  private BatchScan plan() throws IOException {
    Configuration hadoop = options.hadoop(table.spark());
    Storage storage = new Storage(hadoop);
    FileListing listing = options.list(storage, folders::mayMatch);
    listing.skippedNote().ifPresent(LoggerFactory.getLogger(LogsieveSource.class)::warn);
    options.folders().check(listing.files());
    ColumnProjection projection = projection();
    FieldSample.check(storage, listing.files(), projection, options.maxLine());
    JavaSparkContext context = JavaSparkContext.fromSparkContext(table.spark().sparkContext());
    long splitSize =
        options
            .splitSize()
            .orElse(
                TaskPlanner.usualSplitSize(
                    context.isLocal(), listing.weight(), context.defaultParallelism()));
    return new BatchScan(
        table.name(),
        TaskPlanner.plan(listing.files(), file -> true, splitSize, context.defaultParallelism()),
        new ReaderFactory(
            new JsonFormat(projection),
            new RejectRows(projection, options.keepRejects()),
            context.broadcast(new SerializableConfiguration(hadoop)),
            options.maxLine()),
        OptionalLong.of(listing.weight()));
  }

  private ColumnProjection projection() {
    List<StructField> decoded =
        Stream.of((options.keepRejects() ? table.allColumns() : read).fields())
            .filter(field -> !options.folders().has(field.name()))
            .filter(
                field ->
                    !options.keepRejects() || !field.name().equals(LogsieveSource.REJECT_COLUMN))
            .toList();
    return new ColumnProjection(
        read, DataTypes.createStructType(decoded), options.folders(), options.times());
  }
}
