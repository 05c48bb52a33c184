package dev.logsieve.reader.rows;

import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.json.JsonMembers;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.scan.Cell;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Decodes single JSON values as a load with an automatic schema would, on one thread. */
public final class ValueDecoder {
  private static final List<String> KEY = List.of("value");

  private final LineScanner scanner = new LineScanner();
  private final TextBuffer line = new TextBuffer();
  private final Rescue rescue;
  private final ValueReader reader;
  private final Cell cell;

  /**
   * What a column and {@link Rescue#COLUMN} take of a value.
   *
   * @param value in Spark's internal form. It holds until the next call.
   * @param rescued as JSON
   */
  public record Decoded(@Nullable Object value, @Nullable String rescued) {}

  public ValueDecoder(DataType type, TimeFormat times) {
    ValueFormat format = new ValueFormat(times, true);
    rescue = new Rescue(new StructType().add(KEY.get(0), type), scanner, format, Redaction.none());
    reader = ValueReader.of(scanner.root().child(KEY.get(0)), type, scanner, format);
    cell = new Cell(type);
  }

  /** Unlike a load, it also rescues a value that becomes null, such as "-". */
  public Decoded decode(String json) {
    line.clear();
    line.append(Slice.of(requireNonNull(JsonMembers.with(null, KEY, json))));
    byte[] bytes = line.terminated();
    try {
      scanner.scan(bytes, 0);
      rescue.takeMisfits(KEY.get(0), bytes);
      reader.read(bytes, cell);
      Slice rescued = rescue.value(bytes);

      return cell.isNull()
          ? new Decoded(null, json)
          : new Decoded(
              cell.get(), rescued == null ? null : JsonMembers.get(rescued.toString(), KEY));
    } catch (Rejection unfit) {
      return new Decoded(null, json);
    } finally {
      rescue.endRecord(false);
    }
  }
}
