package dev.logsieve.reader.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.RandomJson;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.JsonRecord;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.rows.ValueReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** Rows, counts and rejects must not depend on where splits happen to end. */
class SplitBoundariesTest {
  private static final int MAX_LINE = 150;
  private static final Storage STORAGE = new Storage(new Configuration(false));

  private record Reading(List<String> rows, List<String> rejects, List<Long> counts) {}

  private record Urls() implements Projection {
    @Override
    public StructType schema() {
      return new StructType().add("url", DataTypes.StringType);
    }

    @Override
    public List<FieldPath> fields() {
      return List.of(new FieldPath(List.of("url")));
    }

    @Override
    public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
      ValueReader url =
          ValueReader.of(
              scanner.root().child("url"), DataTypes.StringType, scanner, TimeFormat.UTC);
      InternalRow row = new GenericInternalRow(1);
      return new Reader() {
        @Override
        public void read(JsonRecord line) throws Rejection {
          url.read(line.bytes(), row, 0);

          rows.accept(row);
        }
      };
    }
  }

  private static final class Recording extends SplitAccount {
    private final List<String> rejects;

    Recording(Split split, List<String> rejects) {
      super(split);
      this.rejects = rejects;
    }

    @Override
    protected void setAside(Reject reject) {
      rejects.add(
          reject.offset()
              + " "
              + reject.rejection().detail()
              + Arrays.toString(reject.raw().copy()));
    }

    @Override
    protected void fail(UserException problem) {
      throw problem;
    }

    @Override
    protected void report() {}
  }

  @Property(seed = "1", tries = 150)
  void jsonLines(@ForAll long seed) throws IOException {
    Random random = new Random(seed);
    RandomJson lines = new RandomJson(seed);
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    List<Integer> starts = new ArrayList<>();
    for (int count = 1 + random.nextInt(60); count > 0; count--) {
      starts.add(file.size());
      file.writeBytes((random.nextInt(20) == 0 ? "\ufeff" : " ").getBytes(UTF_8));
      file.writeBytes(random.nextInt(10) == 0 ? new byte[0] : lines.line());
      file.writeBytes(
          (count == 1 && random.nextBoolean() ? "" : random.nextBoolean() ? "\n" : "\r\n")
              .getBytes(UTF_8));
    }

    Reading whole =
        assertIndependent(
            new JsonFormat(new Urls(), new LineLimit(MAX_LINE, "the limit")),
            file.toByteArray(),
            random);
    assertThat(whole.counts.get(0)).isGreaterThanOrEqualTo(starts.size());
  }

  private Reading assertIndependent(SplitFormat format, byte[] file, Random random)
      throws IOException {
    Path stored = Files.write(Files.createTempFile("splits", ".log"), file);
    try {
      Reading whole = read(format, stored, () -> file.length);
      int longestSplit = 1 + random.nextInt(600);
      assertThat(read(format, stored, () -> 1 + random.nextInt(longestSplit))).isEqualTo(whole);
      return whole;
    } finally {
      Files.delete(stored);
    }
  }

  private Reading read(SplitFormat format, Path file, IntSupplier splitSize) throws IOException {
    int length = (int) Files.size(file);
    Counts counts = Counts.NONE;
    List<String> rejects = new ArrayList<>();
    List<String> rows = new ArrayList<>();
    for (int start = 0, index = 0; start < length; index++) {
      int end = Math.min(length, start + splitSize.getAsInt());
      Split split = new Split(index, 0, Storage.of(file), length, start, end, end - start);
      try (SplitAccount account = new Recording(split, rejects);
          Unpacker contents = new Unpacker(STORAGE, split)) {
        SplitFormat.Decoder decoder =
            format
                .openTask()
                .open(split, contents, account, row -> rows.add(row.copy().toString()));
        while (decoder.decodeNext()) {
          assertThat(account.counts().lines()).isPositive();
        }

        counts = counts.plus(account.counts());
      }
      start = end;
    }

    assertThat(rejects).hasSize((int) counts.rejected());
    return new Reading(
        rows,
        rejects,
        List.of(
            counts.lines(), counts.accepted(), counts.rejected(), counts.blank(), counts.bytes()));
  }
}
