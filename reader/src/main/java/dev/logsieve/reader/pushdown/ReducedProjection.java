package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.Redaction;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.scan.SplitAccount;
import java.io.Reader;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/** A projection's rows after some filters, or the partial aggregates of those rows. */
record ReducedProjection(
    ColumnProjection columns, Pushdown work, long memory, StructType schema, Packing packing)
    implements Projection {
  /**
   * How partial aggregates become rows of the schema. Each is a record, so that equal scans are
   * equal.
   */
  interface Packing extends Serializable {
    void pack(Entries entries, Consumer<InternalRow> rows);

    /** How many bytes of entries are worth collecting first. */
    long batchBytes();
  }

  /** A row for each entry. */
  record AsRows(List<Grouping> groupings) implements Packing {
    /** Spark reads these while they are still in the processor's cache. */
    @Override
    public long batchBytes() {
      return 32 << 10;
    }

    @Override
    public void pack(Entries entries, Consumer<InternalRow> rows) {
      Grouping grouping = groupings.get(0);
      entries.forEachRow(grouping.width(), rows);
      // As in SQL, totals over everything have their row even if there is nothing to count.
      if (entries.size == 0 && grouping.keys().isEmpty()) {
        rows.accept(grouping.totalsOfNothing());
      }
    }
  }

  @Override
  public List<FieldPath> fields() {
    return columns.fields();
  }

  @Override
  public boolean rescues() {
    return columns.rescues();
  }

  @Override
  public Optional<String> describeWork() {
    return Optional.of(work.describe());
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    DecodedRow row = columns.emptyRow(split);
    Evaluator conditions = new Evaluator(row, columns.schema());
    Cell[] filters = work.filters().stream().map(conditions::cellOf).toArray(Cell[]::new);
    Evaluator values = new Evaluator(row, columns.schema());
    PreAggregator[] aggregators =
        work.groupings().stream()
            .map(
                grouping ->
                    new PreAggregator(
                        grouping,
                        values,
                        memory / work.groupings().size(),
                        packing.batchBytes(),
                        entries -> packing.pack(entries, rows)))
            .toArray(PreAggregator[]::new);
    Consumer<InternalRow> reducer =
        decoded -> {
          conditions.run();
          for (Cell filter : filters) {
            if (!filter.isTrue()) {
              return;
            }
          }
          if (aggregators.length == 0) {
            rows.accept(decoded);
            return;
          }
          values.run();
          for (PreAggregator aggregator : aggregators) {
            aggregator.add();
          }
        };
    Reader decoder = columns.bind(scanner, row, Redaction.none(), unchecked -> true, reducer);
    return new Reader() {
      @Override
      public void read(JsonRecord record) throws Rejection {
        decoder.read(record);
      }

      @Override
      public void finish(SplitAccount account) {
        decoder.finish(account);
        for (PreAggregator aggregator : aggregators) {
          aggregator.flush();
        }
      }
    };
  }
}
