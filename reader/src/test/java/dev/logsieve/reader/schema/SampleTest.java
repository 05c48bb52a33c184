package dev.logsieve.reader.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.records.RecordForm;
import dev.logsieve.reader.records.RecordFormat;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SampleTest {
  private static final Storage STORAGE = new Storage(new Configuration(false));
  private static final int BUDGET = 200_000;
  private static final String LINE = "{\"n\":1,\"padding\":\"" + "x".repeat(79) + "\"}\n";

  @TempDir private Path folder;

  private void write(String name, String text) throws IOException {
    try (OutputStream file = Files.newOutputStream(folder.resolve(name));
        OutputStream packed = name.contains("gz") ? new GZIPOutputStream(file) : file) {
      packed.write(text.getBytes(UTF_8));
    }
  }

  private static String lines(int count, String lastKey) {
    return LINE.repeat(count) + "{\"" + lastKey + "\":1}\n";
  }

  private Sample sample(String form) throws IOException {
    RecordFormat format =
        new RecordFormat(RecordForm.parse(form), null, new LineLimit(1000, ""), "", "");
    return Sample.of(
        STORAGE,
        FileListing.of(STORAGE, List.of(folder.toString()), "").files(),
        format,
        TimeFormat.UTC,
        BUDGET);
  }

  private static String[] fields(Sample sample) {
    return ((StructType) sample.fields.type(true)).fieldNames();
  }

  @Test
  void readsAllThatFitsHoweverFarEachFileUnpacks() throws IOException {
    write("a.gz", lines(900, "a"));
    write("b-gz", lines(500, "b"));
    write("c", lines(500, "c"));
    write("d", lines(1, "d"));
    Sample sample = sample("lines");
    assertThat(sample.isWhole).isTrue();
    assertThat(sample.records).isEqualTo(1905);
    assertThat(fields(sample)).contains("a", "b", "c", "d");
  }

  @Test
  void spreadsTheBudgetOverFilesAndToTheEndOfALargeOne() throws IOException {
    write("a", lines(9000, "a"));
    write("b.gz", lines(9000, "b"));
    write("c", lines(1, "c"));
    Sample sample = sample("lines");
    assertThat(sample.isWhole).isFalse();
    assertThat(sample.bytes).isCloseTo(BUDGET, withinPercentage(10));
    assertThat(fields(sample)).containsExactly("n", "padding", "a", "c");
  }

  @Test
  void spendsTheBudgetOnTheStartOfOneHugeDocument() throws IOException {
    write("a", "[" + LINE.replace("\n", ",").repeat(9000) + "{}]");
    assertThat(sample(".[]").bytes).isCloseTo(BUDGET, withinPercentage(10));
  }
}
