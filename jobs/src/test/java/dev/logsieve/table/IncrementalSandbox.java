package dev.logsieve.table;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.IntStream;

/** Incremental loads of one landing folder, whose records are numbered. */
class IncrementalSandbox extends TableSandbox {
  protected Ran load(String... more) {
    return job(
        "ingest",
        List.of("--input=~/landing", "--schema=n INT", "--table=" + Lake.TABLE, "--incremental"),
        lake.with(more));
  }

  /** The lines with these numbers, both included. */
  protected static String records(int first, int last) {
    return IntStream.rangeClosed(first, last)
        .mapToObj(n -> json("{'n':" + n + "}\n"))
        .collect(joining());
  }

  protected Path landed(String name) {
    return folder.resolve("landing").resolve(name);
  }

  protected void append(String name, String text) throws IOException {
    Files.createDirectories(landed(name).getParent());
    Files.writeString(landed(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
  }

  protected List<Integer> numbers() {
    return lake.rows("n").stream().map(Integer::valueOf).toList();
  }

  /** The table has each record from 1 to this one, once. */
  protected void assertLoaded(int last) {
    assertThat(numbers()).isEqualTo(IntStream.rangeClosed(1, last).boxed().toList());
  }
}
