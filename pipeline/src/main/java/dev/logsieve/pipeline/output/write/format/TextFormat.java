package dev.logsieve.pipeline.output.write.format;

import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Slice;
import dev.logsieve.reader.json.TextBuffer;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * Files with a line for each row, as Spark would write them. Spark's writers turn every value into
 * a String and back, which takes several times as long as reading the JSON.
 *
 * @param stored the columns that do not become folders
 */
public record TextFormat(
    Syntax syntax, StructType row, int[] stored, Broadcast<SerializableConfiguration> hadoop)
    implements FileFormat {
  private static final int BUFFER_BYTES = 128 << 10;

  /** How a row becomes a line. */
  public enum Syntax {
    CSV(".csv"),
    JSONL(".json"),
    TEXT(".txt");

    private final String extension;

    Syntax(String extension) {
      this.extension = extension;
    }

    /** Whether it knows this type of column. */
    public boolean canWrite(DataType type) {
      return switch (this) {
        case CSV -> type.equals(DataTypes.StringType) || ScalarText.canWrite(type);
        case JSONL -> JsonLine.canWrite(type);
        case TEXT -> type.equals(DataTypes.StringType) || type.equals(DataTypes.BinaryType);
      };
    }
  }

  /** Appends some columns of a row. */
  interface Line {
    void append(InternalRow row, TextBuffer text);
  }

  public static TextFormat of(
      Syntax syntax, SparkSession spark, StructType row, List<String> partitions) {
    Configuration settings = SparkInternals.hadoopSettings(spark);
    Storage.LOCAL_FILES.forEach(settings::set);
    return new TextFormat(
        syntax,
        row,
        Stream.of(Schemas.without(row, partitions::contains).fieldNames())
            .mapToInt(row::fieldIndex)
            .toArray(),
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .broadcast(new SerializableConfiguration(settings)));
  }

  @Override
  public String extension() {
    return syntax.extension;
  }

  @Override
  public Storage storage() {
    return new Storage(hadoop.value().value());
  }

  @Override
  public RowWriter writeTo(OutputStream stream) {
    TextBuffer text = new TextBuffer();
    if (syntax == Syntax.CSV) {
      CsvLine.appendHeader(row, stored, text);
    }
    return new Writer(
        stream,
        text,
        switch (syntax) {
          case CSV -> new CsvLine(row, stored);
          case JSONL -> new JsonLine(row, stored);
          case TEXT -> this::appendBytes;
        });
  }

  /** The bytes stay as they are, valid UTF-8 or not. */
  private void appendBytes(InternalRow values, TextBuffer text) {
    if (values instanceof BytesRow view) {
      text.append(view.bytes);
    } else if (!values.isNullAt(stored[0])) {
      byte[] bytes =
          row.fields()[stored[0]].dataType().equals(DataTypes.BinaryType)
              ? values.getBinary(stored[0])
              : values.getUTF8String(stored[0]).getBytes();
      text.append(bytes, 0, bytes.length);
    }
  }

  private static final class Writer implements RowWriter {
    private final OutputStream stream;
    private final TextBuffer text;
    private final Line line;
    private long rows;
    private long length;

    Writer(OutputStream stream, TextBuffer text, Line line) {
      this.stream = stream;
      this.text = text;
      this.line = line;
    }

    @Override
    public void write(InternalRow row) {
      line.append(row, text);
      text.append('\n');
      rows++;
      if (text.length() >= BUFFER_BYTES) {
        Uncheck.run(this::drain);
      }
    }

    private void drain() throws IOException {
      stream.write(text.view(new Slice()).bytes(), 0, text.length());
      length += text.length();
      text.clear();
    }

    @Override
    public void finish() throws IOException {
      drain();
    }

    @Override
    public long rows() {
      return rows;
    }

    @Override
    public long length() {
      return length;
    }

    @Override
    public void close() throws IOException {
      stream.close();
    }
  }
}
