package dev.logsieve.ingest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.expression.TermProjection;
import dev.logsieve.reader.files.Lines;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Typed rows whose last columns become folders. It rejects a value that cannot be a folder's name.
 */
record PartitionedProjection(TermProjection columns, List<NamedTerm> partitions)
    implements Projection {
  /** The limit of HDFS, and of the usual local file systems. */
  private static final int LONGEST_NAME = 255;

  /** Bytes that are escaped in a name become three. */
  private static final int ESCAPE_BYTES = 3;

  private static final UTF8String NUL = UTF8String.fromString("\0");
  private static final UTF8String UNDERSCORE = UTF8String.fromString("_");

  @Override
  public StructType schema() {
    return columns.schema();
  }

  @Override
  public List<FieldPath> fields() {
    return columns.fields();
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    InternalRow[] typedRow = new InternalRow[1];
    Reader typed = columns.bind(scanner, split, row -> typedRow[0] = row);
    int first = columns.terms().size() - partitions.size();
    int[] texts =
        IntStream.range(0, partitions.size())
            .filter(index -> partitions.get(index).term().type().equals(DataTypes.StringType))
            .toArray();
    int[] surelyFits =
        partitions.stream()
            .mapToInt(partition -> (LONGEST_NAME - length(folder(partition, "x"))) / ESCAPE_BYTES)
            .toArray();
    return new Reader() {

      @Override
      public void read(Lines line) throws Rejection {
        typed.read(line);
        typed.accept();
        for (int index : texts) {
          UTF8String value = typedRow[0].getUTF8String(first + index);
          if (value != null && !isPlain(value, surelyFits[index])) {
            check(partitions.get(index), value.toString());
          }
        }
      }

      @Override
      public void accept() {
        rows.accept(typedRow[0]);
      }
    };
  }

  /** Spares nearly every value the trip through a String. Both reserved forms end in "_". */
  private static boolean isPlain(UTF8String value, int surelyFits) {
    return value.numBytes() <= surelyFits && !value.endsWith(UNDERSCORE) && !value.contains(NUL);
  }

  private static void check(NamedTerm partition, String value) throws Rejection {
    String problem;
    if (length(folder(partition, value)) > LONGEST_NAME) {
      problem = "it would have over " + LONGEST_NAME + " bytes";
    } else if (value.indexOf(0) >= 0) {
      problem = "it has a NUL";
    } else if (value.equals(SparkInternals.nullFolderValue())) {
      problem = "readers take that one for null";
    } else if (value.endsWith("._COPYING_")) {
      problem = "readers skip it as unfinished";
    } else {
      return;
    }
    byte[] shown = value.getBytes(UTF_8);
    throw Rejection.wrongType("cannot be a folder's name: " + problem)
        .in(partition.term().toString(), shown, 0, shown.length);
  }

  private static String folder(NamedTerm partition, String value) {
    return SparkInternals.folderName(partition.name(), value);
  }

  private static int length(String name) {
    return name.getBytes(UTF_8).length;
  }
}
