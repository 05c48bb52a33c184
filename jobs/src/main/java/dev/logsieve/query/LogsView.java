package dev.logsieve.query;

import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.pushdown.Grouping;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.pushdown.PushdownBuilder;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.spark.PlanScan;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The view {@code logs}. It has every declared column, and reads only those that the query needs.
 *
 * <p>Spark would prune each scan of a self-join by itself, and so give each its own rejects.
 * Instead the query is first optimized with no data, to collect what each scan asks for. Then every
 * scan reads all of that. A scan may return more than Spark asked for, since Spark picks the fields
 * by name.
 *
 * <p>If the query has only one scan, that scan also takes over the filters and the aggregate that
 * it can.
 */
final class LogsView {
  private final StructType declared;
  private final List<PushdownBuilder.Agreed> requests = new ArrayList<>();
  private boolean takesWork;
  private Pushdown work = Pushdown.NONE;
  private @Nullable Scan rows;

  LogsView(StructType declared) {
    this.declared = declared;
  }

  /** How many scans the optimizer has made so far. */
  int scanCount() {
    return requests.size();
  }

  /** The columns, and the fields of structs, that any of those scans asked for. */
  StructType needed() {
    return union(declared, requests.stream().map(PushdownBuilder.Agreed::columns).toList());
  }

  /**
   * Has the query optimized once more, this time with a scan that takes over work, and returns that
   * work. Call {@link #needed} first, so that the work changes no reject.
   */
  Pushdown takeOverWork(Dataset<Row> query) {
    takesWork = true;
    requests.clear();
    Plans.optimizeCopy(query);
    work = requests.isEmpty() ? Pushdown.NONE : requests.get(requests.size() - 1).work();
    return work;
  }

  /**
   * From now on every scan gives these rows, which have the needed columns or are their partial
   * aggregates.
   */
  void read(BatchScan scanned) {
    rows = scanned;
  }

  /** As {@link #read}, for work that has groups. These are their final totals. */
  void readGroups(Dataset<Row> merged) {
    rows = new PlanScan(merged);
  }

  /** Before there are rows, this only notes what Spark asks for. */
  private Scan scan(PushdownBuilder.Agreed request) {
    List<Grouping> groupings = request.work().groupings();
    if (rows == null) {
      requests.add(request);
      return () -> groupings.isEmpty() ? request.columns() : groupings.get(0).schema();
    }
    if (!request.work().equals(work)) {
      throw new IllegalStateException(
          "Spark planned the query's scan in two ways; --set input.push-down=false avoids that");
    }
    return groupings.isEmpty() && rows instanceof BatchScan records
        ? padded(records, request.columns())
        : rows;
  }

  /** Adds nulls for any column that Spark asks for only now, and so cannot need. */
  private Scan padded(BatchScan scanned, StructType requested) {
    StructType needed = scanned.readSchema();
    StructType both = union(declared, List.of(needed, requested));
    return both.equals(union(declared, List.of(needed)))
        ? scanned
        : new BatchScan(
            scanned.name(),
            both,
            scanned.tasks(),
            new PaddedRows(scanned.readers(), needed, both),
            scanned.sizeInBytes());
  }

  /** An array or a map is read whole, whatever part of its elements was asked for. */
  private static StructType union(StructType declared, List<StructType> parts) {
    StructType union = new StructType();
    for (StructField field : declared.fields()) {
      List<DataType> wanted =
          parts.stream()
              .filter(part -> ArrayUtils.contains(part.fieldNames(), field.name()))
              .map(part -> part.apply(field.name()).dataType())
              .toList();
      if (!wanted.isEmpty()) {
        union =
            union.add(
                field.name(),
                field.dataType() instanceof StructType struct
                    ? union(struct, wanted.stream().map(StructType.class::cast).toList())
                    : field.dataType());
      }
    }
    return union;
  }

  Dataset<Row> load(SparkSession spark) {
    return new ScanTable("logs", declared, this::newScanBuilder).load(spark);
  }

  private ScanBuilder newScanBuilder(boolean isApproved) {
    if (takesWork) {
      // logsieve's own sessions are always in ANSI mode.
      return PushdownBuilder.of(
          new PushdownBuilder.Capabilities(
              declared, /* takesWork= */ true, isApproved, /* mergesGroups= */ true),
          /* isAnsi= */ true,
          this::scan);
    }
    // A builder that is offered filters would change their order, even if it took none.
    return new SupportsPushDownRequiredColumns() {
      private StructType requested = declared;

      @Override
      public void pruneColumns(StructType required) {
        requested = required;
      }

      @Override
      public Scan build() {
        return scan(new PushdownBuilder.Agreed(requested, List.of(), Pushdown.NONE));
      }
    };
  }
}
