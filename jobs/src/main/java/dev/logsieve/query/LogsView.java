package dev.logsieve.query;

import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.pushdown.PushdownBuilder;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.scan.ScanTable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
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
  private final List<StructType> requests = new ArrayList<>();
  private Function<PushdownBuilder.Request, Scan> scans = this::record;
  private boolean takesWork;
  private Pushdown work = Pushdown.NONE;

  LogsView(StructType declared) {
    this.declared = declared;
  }

  private Scan record(PushdownBuilder.Request request) {
    requests.add(request.columns());
    return request::columns;
  }

  /**
   * Has the query optimized once more, this time with a scan that takes over work, and returns that
   * work. The needed columns stay those of the first time, so that the work changes no reject.
   */
  Pushdown takeOverWork(Runnable optimize) {
    takesWork = true;
    scans =
        request -> {
          work = request.work();
          return () ->
              work.groupings().isEmpty() ? request.columns() : work.groupings().get(0).schema();
        };
    optimize.run();
    return work;
  }

  /** How many scans the optimizer has made, before there was any data. */
  int scanCount() {
    return requests.size();
  }

  /** The columns, and the fields of structs, that any of those scans asked for. */
  StructType needed() {
    return union(declared, requests);
  }

  /**
   * From now on every scan gives these rows, which have the needed columns or are their partial
   * aggregates.
   */
  void read(BatchScan rows) {
    StructType needed = rows.readSchema();

    scans =
        request -> {
          if (!request.work().equals(work)) {
            throw new IllegalStateException(
                "Spark planned the query's scan in two ways; --set input.push-down=false avoids"
                    + " that");
          }
          if (!work.groupings().isEmpty()) {
            return rows;
          }
          StructType both = union(declared, List.of(needed, request.columns()));
          return both.equals(union(declared, List.of(needed)))
              ? rows
              : new BatchScan(
                  rows.name(),
                  both,
                  rows.tasks(),
                  new PaddedRows(rows.readers(), needed, both),
                  rows.sizeInBytes());
        };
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
      return PushdownBuilder.of(
          new PushdownBuilder.Terms(declared, true, isApproved),
          true,
          request -> scans.apply(request));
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
        return scans.apply(new PushdownBuilder.Request(requested, List.of(), Pushdown.NONE));
      }
    };
  }
}
