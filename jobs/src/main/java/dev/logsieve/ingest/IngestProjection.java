package dev.logsieve.ingest;

import dev.logsieve.pipeline.expression.Cursor;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.NumberedColumns;
import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.output.write.PartitionFolder;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.spark.RowExpression;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.DroppedFields;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import java.io.Reader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.StructType;

/**
 * The rows of an ingest that has rules, dropped fields or partitions. Every strategy starts from
 * these, so all give the same rows, rejects and counts.
 *
 * @param record decodes the fields that are kept, and those that the rules read
 * @param folders one for each partition
 * @param withheld a rejected line that names any of these keeps no text
 * @param hasSecrets whether Spark's messages may quote a parameter
 * @param sqlSettings as {@link RowExpression#settingsOf}
 */
record IngestProjection(
    ColumnProjection record,
    List<RuleCompiler.Compiled> rules,
    DroppedFields dropped,
    DroppedFields droppedFromText,
    IngestColumns columns,
    List<PartitionFolder> folders,
    DroppedFields withheld,
    boolean hasSecrets,
    Map<String, String> sqlSettings)
    implements Projection {

  static IngestProjection of(ShapedJob shaped, SparkSession spark) {
    IngestJob job = shaped.job();
    IngestColumns columns = shaped.columns();
    List<Term> terms =
        Stream.concat(Stream.of(shaped.kept().fields()).map(Term::of), shaped.inputs().stream())
            .distinct()
            .toList();
    return new IngestProjection(
        shaped.declared().projection(NumberedColumns.of(terms)),
        shaped.rules(),
        shaped.dropped(),
        job.shape().droppedFromText(job.types().schema()),
        columns,
        columns.partitions().stream()
            .map(
                partition ->
                    new PartitionFolder(
                        partition.name(), !job.isTable() && columns.isMoved(partition)))
            .toList(),
        job.settings().get(InputSettings.KEEP_REJECTED_TEXT).isPresent()
            ? DroppedFields.NONE
            : shaped.dropped(),
        job.shape().parameters().hasSecrets(),
        shaped.rules().isEmpty() ? Map.of() : RowExpression.settingsOf(spark));
  }

  /** What each column of {@link #record} has. */
  List<Term> terms() {
    return record.sources().stream().map(source -> ((NamedTerm) source).term()).toList();
  }

  @Override
  public StructType schema() {
    return NumberedColumns.schema(columns.all().stream().map(NamedTerm::type).toList());
  }

  @Override
  public List<FieldPath> fields() {
    return record.fields();
  }

  @Override
  public boolean hides(String path) {
    return !droppedBy(dropped, path).isEmpty();
  }

  /**
   * The names of the dropped fields that a field is, or is inside of. Its path is as the scanner
   * spells it.
   */
  static List<String> droppedBy(DroppedFields dropped, String path) {
    List<String> names = new ArrayList<>();
    DroppedFields inside = dropped;
    for (String key : dropped.isEmpty() ? List.<String>of() : new Cursor(path).field().keys()) {
      names.addAll(inside.droppedBy(key));
      inside = inside.inside(key);
    }
    return names;
  }

  @Override
  public boolean rescues() {
    return record.rescues();
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    RowExpression.useInTask(sqlSettings);
    return new IngestReader(this, scanner, split, rows);
  }
}
