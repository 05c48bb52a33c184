package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.Redaction;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import java.io.Reader;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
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

  /**
   * Partial aggregates come only from a task that is finished, so a scan must use {@link
   * #openTask}.
   */
  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    return openTask().bind(scanner, split, rows);
  }

  @Override
  public Task openTask() {
    return new Reduction();
  }

  /** Keeps its groups from one split to the next, so that small files share them. */
  private final class Reduction implements Task {
    private Consumer<InternalRow> out = row -> {};
    private final PreAggregator[] aggregators =
        work.groupings().stream()
            .map(
                grouping ->
                    new PreAggregator(
                        grouping,
                        memory / work.groupings().size(),
                        packing.batchBytes(),
                        entries -> packing.pack(entries, out)))
            .toArray(PreAggregator[]::new);

    @Override
    public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
      out = rows;
      DecodedRow row = columns.emptyRow(split);
      Evaluator conditions = new Evaluator(row, columns.schema());
      Cell[] filters = work.filters().stream().map(conditions::cellOf).toArray(Cell[]::new);
      Evaluator values = new Evaluator(row, columns.schema());
      EntryWriter[] writers =
          work.groupings().stream()
              .map(grouping -> new EntryWriter(grouping, values))
              .toArray(EntryWriter[]::new);
      Consumer<InternalRow> reducer =
          decoded -> {
            conditions.run();
            for (Cell filter : filters) {
              if (!filter.isTrue()) {
                return;
              }
            }
            if (writers.length == 0) {
              rows.accept(decoded);
              return;
            }
            values.run();
            for (int index = 0; index < writers.length; index++) {
              aggregators[index].add(writers[index]);
            }
          };
      return columns.bind(scanner, row, Redaction.none(), unchecked -> true, reducer);
    }

    @Override
    public void finish() {
      Stream.of(aggregators).forEach(PreAggregator::flush);
    }
  }
}
