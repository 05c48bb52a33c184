package dev.logsieve.reader.source;

import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.TaskPlanner;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.JsonFormat;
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
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.slf4j.LoggerFactory;

/**
 * Plans one query's scan: only the columns that it reads, in the folders that it may need.
 *
 * <p>Filters only skip folders, and Spark still applies every one to the rows. It applies those
 * that it offered to the source before all others, which could move a cast ahead of the test that
 * guards it. So the source must be offered only filters that cannot fail, and has a subclass for
 * each mode.
 */
abstract sealed class LogsScanBuilder implements SupportsPushDownRequiredColumns {

  private final LogsTable table;
  private final ReadOptions options;
  private StructType read;
  private FolderFilter folders;

  /** Outside ANSI mode, Spark offers no cast or arithmetic that can fail. */
  static final class WithAllFilters extends LogsScanBuilder implements SupportsPushDownV2Filters {
    WithAllFilters(LogsTable table) {
      super(table);
    }

    @Override
    public Predicate[] pushPredicates(Predicate[] filters) {
      skipFolders(List.of(filters));
      return filters;
    }

    @Override
    public Predicate[] pushedPredicates() {
      return folders().used();
    }
  }

  /** For ANSI mode. Through the older interface, Spark offers only comparisons with constants. */
  static final class WithSimpleFilters extends LogsScanBuilder implements SupportsPushDownFilters {
    private List<Filter> offered = List.of();

    WithSimpleFilters(LogsTable table) {
      super(table);
    }

    @Override
    public Filter[] pushFilters(Filter[] filters) {
      offered = List.of(filters);
      skipFolders(offered.stream().map(SparkInternals::toPredicate).toList());
      return filters;
    }

    @Override
    public Filter[] pushedFilters() {
      return offered.stream()
          .filter(filter -> folders().uses(SparkInternals.toPredicate(filter)))
          .toArray(Filter[]::new);
    }
  }

  private LogsScanBuilder(LogsTable table) {
    this.table = table;
    this.options = table.options().inSessionZone(SparkInternals.sessionZone(SparkSession.active()));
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

  final void skipFolders(List<Predicate> filters) {
    folders = new FolderFilter(options.folders(), filters);
  }

  final FolderFilter folders() {
    return folders;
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
    FieldSample.check(storage, listing.files(), projection, table.allColumns(), options.records());
    JavaSparkContext context = JavaSparkContext.fromSparkContext(table.spark().sparkContext());
    long splitSize =
        options
            .splitSize()
            .orElse(
                TaskPlanner.usualSplitSize(
                    context.isLocal(), listing.weight(), context.defaultParallelism()));
    return new BatchScan(
        table.name(),
        read,
        TaskPlanner.plan(
            storage, listing.files(), file -> true, splitSize, context.defaultParallelism()),
        new ReaderFactory(
            new JsonFormat(projection, options.records()),
            new RejectRows(projection, options.keepRejects()),
            table.broadcast(hadoop)),
        OptionalLong.of(listing.weight()));
  }

  private ColumnProjection projection() {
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
        options.times(),
        true);
  }

  private boolean isDeclared(StructField field) {
    return !options.keepRejects() || !field.name().equals(LogsieveSource.REJECT_COLUMN);
  }
}
