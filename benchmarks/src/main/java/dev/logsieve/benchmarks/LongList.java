package dev.logsieve.benchmarks;

import dev.logsieve.pipeline.output.IncrementalLoad;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.Beginning;
import dev.logsieve.pipeline.output.record.LoadedContent;
import dev.logsieve.pipeline.output.record.LoadedFile;
import dev.logsieve.pipeline.output.table.TableName;
import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.records.RecordSample;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Fills a table's list with the entries that many months of loads would have left, without the
 * files.
 */
final class LongList {
  private static final int FILES_PER_LOAD = 10_000;

  private LongList() {}

  /** Returns the number of entries. */
  static long add(Path lake, int loads) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    TableName name = TableName.parse(TableLoad.NAME, TableLoad.catalog(lake));
    try (Output table = name.output(Storage.configured(Map.of()), LocalDate.EPOCH, true)) {
      IncrementalLoad list = table.incrementalLoad().orElseThrow();
      for (int load = 0; load < loads; load++) {
        String folder = "/archived/load-" + load + "/";
        list.begin(false);
        list.commitWithoutRows(
            IntStream.range(0, FILES_PER_LOAD)
                .mapToObj(file -> entry(folder + file + ".jsonl.gz", random))
                .toList());
      }
    }
    return (long) loads * FILES_PER_LOAD;
  }

  private static LoadedFile entry(String path, SplittableRandom random) {
    String sample =
        IntStream.range(0, 24)
            .mapToObj(
                mark ->
                    Integer.toString(mark * 1000, 36)
                        + ":8c:"
                        + Integer.toUnsignedString(random.nextInt(), 36))
            .collect(Collectors.joining(" "));
    return new LoadedFile(
        path,
        "",
        5000,
        random.nextInt(),
        LoadedFile.Status.NEW,
        false,
        false,
        new LoadedContent(
            Long.toHexString(random.nextLong()),
            0,
            "lines",
            new Beginning(random.nextLong(), random.nextLong(), random.nextLong()),
            new Fingerprint(30_000, random.nextLong(), random.nextLong()),
            29_700,
            100,
            new RecordSample(sample)));
  }
}
