package dev.logsieve.ingest;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.Redaction;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import dev.logsieve.reader.scan.SplitAccount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructField;

/**
 * Makes the rows of an {@link IngestProjection} for one split. The result shares the cells of the
 * decoded record, so a field that is stored as it is costs nothing more.
 */
final class IngestReader implements Projection.Reader {
  private final IngestProjection projection;
  private final DecodedRow decoded;
  private final Redaction redaction;
  private final RuleRunner rules;
  private final Projection.Reader fields;
  private final List<Runnable> redactions = new ArrayList<>();
  private final PartitionValue[] partitions;
  private boolean isText;

  IngestReader(
      IngestProjection projection, LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    this.projection = projection;
    ColumnProjection record = projection.record();
    decoded = record.emptyRow(split);
    redaction =
        new Redaction(
            projection.dropped(),
            projection.rules().stream()
                .flatMap(rule -> rule.inputs().stream())
                .map(input -> input.field().toString())
                .collect(Collectors.toSet()));
    rules = new RuleRunner(projection, this::decodedCell);

    IngestColumns columns = projection.columns();
    Map<String, Cell> cells = new HashMap<>();
    for (StructField column : columns.schema().fields()) {
      cells.put(
          column.name(),
          redacted(
              column, rules.column(column.name()).orElseGet(() -> decodedCell(Term.of(column)))));
    }
    partitions = new PartitionValue[columns.partitions().size()];
    Arrays.setAll(
        partitions,
        index -> {
          Term term = columns.partitions().get(index).term();
          return new PartitionValue(
              term,
              requireNonNull(cells.get(term.field().keys().get(0))),
              columns.schema(),
              projection.folders().get(index),
              record.format().times().zone());
        });
    DecodedRow result =
        new DecodedRow(
            Stream.concat(
                    columns.stored().stream()
                        .map(column -> requireNonNull(cells.get(column.name()))),
                    Stream.of(partitions).map(PartitionValue::cell))
                .toList());
    fields =
        record.bind(scanner, decoded, redaction, row -> finishRow(), row -> rows.accept(result));
  }

  private Cell decodedCell(Term field) {
    return decoded.cell(projection.terms().indexOf(field));
  }

  private Cell redacted(StructField column, Cell whole) {
    DroppedFields inside = projection.dropped().inside(column.name());
    DroppedFields inText = projection.droppedFromText().inside(column.name());
    if (!Redaction.isNeeded(column.dataType(), inText)) {
      return whole;
    }
    Cell redacted = new Cell(column.dataType());
    redactions.add(
        () ->
            redacted.set(
                redaction.apply(whole.get(), column.dataType(), isText ? inText : inside)));
    return redacted;
  }

  @Override
  public void read(JsonRecord line) throws Rejection {
    if (isText != line.isText()) {
      isText = line.isText();
      redaction.use(isText ? projection.droppedFromText() : projection.dropped());
    }
    rules.enter(line);
    fields.read(line);
  }

  /** Returns whether the decoded record gets a row. */
  private boolean finishRow() throws Rejection {
    if (!rules.run()) {
      return false;
    }
    for (int index = 0; index < redactions.size(); index++) {
      redactions.get(index).run();
    }
    for (PartitionValue partition : partitions) {
      partition.update();
    }
    return true;
  }

  @Override
  public boolean mayQuote(Slice line) {
    return projection.withheld().keysIn(line).isEmpty();
  }

  @Override
  public void finish(SplitAccount account) {
    fields.finish(account);
    rules.finish(account);
  }
}
