package dev.logsieve.pipeline.scan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.input.LineLimit;
import dev.logsieve.pipeline.input.Lines;
import dev.logsieve.pipeline.input.Split;
import dev.logsieve.pipeline.json.RandomJson;
import dev.logsieve.pipeline.json.TimeFormat;
import dev.logsieve.pipeline.ledger.Counts;
import dev.logsieve.pipeline.ledger.Ledger;
import dev.logsieve.pipeline.ledger.LedgerAccount;
import dev.logsieve.pipeline.output.Json;
import dev.logsieve.pipeline.record.JsonFormat;
import dev.logsieve.pipeline.record.TermShape;
import dev.logsieve.pipeline.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.IntSupplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.lifecycle.AfterProperty;
import net.jqwik.api.lifecycle.BeforeProperty;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.DataTypes;

/** Rows, counts and rejects must not depend on where splits, buffers and reads happen to end. */
class SplitBoundariesTest {
  private static final int MAX_LINE = 150;
  private static final Storage STORAGE = new Storage(new Configuration());

  private Path folder;

  private record Reading(List<String> rows, List<String> rejects, List<Long> counts) {}

  @BeforeProperty
  void makeFolder() throws IOException {
    folder = Files.createTempDirectory("splits");
  }

  @AfterProperty
  void deleteFolder() throws IOException {
    FileUtils.deleteDirectory(folder.toFile());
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
    Term url = Term.of(DataTypes.createStructField("url", DataTypes.StringType, true));
    Reading whole =
        assertIndependent(
            new JsonFormat(new TermShape(List.of(url), TimeFormat.UTC, TermShape.Zeros.KEEP_SIGN)),
            file.toByteArray(),
            random);
    assertThat(whole.counts.get(0)).isEqualTo(starts.size());
    for (String reject : whole.rejects) {
      assertThat(starts).contains(Json.parse(reject.getBytes(UTF_8)).get("offset").asInt());
    }
  }

  private Reading assertIndependent(SplitFormat format, byte[] file, Random random)
      throws IOException {
    Reading whole = read(format, file, () -> file.length, 1 << 16, () -> 1 << 16);
    int longestSplit = 1 + random.nextInt(600);
    assertThat(
            read(
                format,
                file,
                () -> 1 + random.nextInt(longestSplit),
                1 + random.nextInt(200),
                () -> 1 + random.nextInt(90)))
        .isEqualTo(whole);
    return whole;
  }

  private Reading read(
      SplitFormat format, byte[] file, IntSupplier splitSize, int buffer, IntSupplier readSize)
      throws IOException {
    Ledger ledger = new Ledger();
    List<String> rows = new ArrayList<>();
    for (int start = 0, index = 0; start < file.length; index++) {
      int end = Math.min(file.length, start + splitSize.getAsInt());
      Split split =
          new Split(
              index, 0, Storage.of(folder.resolve("in")), file.length, start, end, end - start);
      InputStream stream =
          new ByteArrayInputStream(file, (int) Lines.openingOffset(start), file.length) {
            @Override
            public synchronized int read(byte[] target, int offset, int length) {
              return super.read(target, offset, Math.min(length, readSize.getAsInt()));
            }
          };
      Lines lines =
          new Lines(
              format.prepare(stream), start, end, new LineLimit(MAX_LINE, "the limit"), buffer);
      try (LedgerAccount account =
          new LedgerAccount.Opener(ledger, Storage.of(folder), 0).open(split, STORAGE, row -> {})) {
        SplitFormat.Decoder decoder =
            format.open(split, lines, account, row -> rows.add(row.copy().toString()));
        while (lines.next()) {
          decoder.decode();
        }

        // A split that reports twice counts once.
        ledger.add(account);
        ledger.add(account);
      }
      start = end;
    }
    List<String> rejects = new ArrayList<>();
    for (var rejectFile : ledger.rejectFiles()) {
      rejects.addAll(Files.readAllLines(Storage.local(rejectFile)));
    }
    Counts counts = ledger.total();
    assertThat(rejects).hasSize((int) counts.rejected());
    return new Reading(
        rows,
        rejects,
        List.of(
            counts.lines(), counts.accepted(), counts.rejected(), counts.blank(), counts.bytes()));
  }
}
