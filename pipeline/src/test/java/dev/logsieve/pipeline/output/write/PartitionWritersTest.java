package dev.logsieve.pipeline.output.write;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.LocalSpark;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Under any limits, each row is written to its own partition or handed back, and no partition gets
 * a swarm of files.
 */
class PartitionWritersTest extends LocalSpark {
  private static final int ROWS = 30_000;

  /** Returns how many files were made. */
  private int write(PartitionWriters.Limits limits, int[] keys) throws IOException {
    SparkSession spark = ENGINE.session(Map.of()).spark();
    ResultLayout columns =
        new ResultLayout(spark, StructType.fromDDL("n INT, k INT"), OutputFormat.CSV, List.of("k"));
    FileWrite write =
        FileWrite.of(columns, FolderTarget.of(columns, Storage.of(folder.resolve("out")), 0));
    List<String> handedBack =
        ENGINE
            .context()
            .parallelize(List.of(0), 1)
            .flatMap(
                task -> {
                  List<String> rest = new ArrayList<>();
                  try (PartitionWriters writers =
                      new PartitionWriters(
                          write, limits, row -> rest.add(row.getInt(1) + "|" + row.getInt(0)))) {
                    for (int n = 0; n < keys.length; n++) {
                      writers.write(new GenericInternalRow(new Object[] {n, keys[n]}));
                    }
                    write.target().finish(writers.finish());
                  }
                  return rest.iterator();
                })
            .collect();

    List<String> all = new ArrayList<>(handedBack);
    for (Path file : files("out", "part-")) {
      String key = file.getParent().getFileName().toString().replace("k=", "");
      List<Integer> numbers =
          Files.readAllLines(file).stream().skip(1).map(Integer::valueOf).toList();
      assertThat(numbers).isSorted();
      numbers.forEach(n -> all.add(key + "|" + n));
    }
    assertThat(all.stream().sorted().toList())
        .isEqualTo(
            IntStream.range(0, keys.length).mapToObj(n -> keys[n] + "|" + n).sorted().toList());
    return files("out", "part-").size();
  }

  private static int[] keys(IntUnaryOperator partition) {
    return IntStream.range(0, ROWS).map(partition).toArray();
  }

  @Test
  void anIdleWriterMakesRoomForTheNextPartition() throws IOException {
    assertThat(write(new PartitionWriters.Limits(1000, 1 << 20, 16 << 20), keys(n -> n / 1000)))
        .isEqualTo(30);
  }

  @Test
  void aPartitionThatComesBackNeedsManyRowsForASecondFile() throws IOException {
    assertThat(write(new PartitionWriters.Limits(1000, 1 << 20, 16 << 20), keys(n -> n / 100 % 30)))
        .isEqualTo(30);
  }

  @Test
  void busyWritersStayOpen() throws IOException {
    assertThat(write(new PartitionWriters.Limits(1000, 1 << 20, 16 << 20), keys(n -> n % 5)))
        .isEqualTo(2);
  }

  @Test
  void theSmallestPartitionsAreHandedBackWhenMemoryIsShort() throws IOException {
    assertThat(
            write(
                new PartitionWriters.Limits(50_000, 50_000, 400_000),
                keys(n -> n % 2 == 0 ? -1 : n)))
        .isEqualTo(1);
  }

  /** Runs of one partition are written at once, and mixed rows in bursts. */
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3, 4})
  void burstsLoseNoRowUnderGeneratedLimits(long seed) throws IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    int partitions = random.nextInt(9, 20);
    int run = random.nextInt(1, 4);
    int[] keys =
        keys(
            n ->
                n % 1000 < 300
                    ? n / run % partitions
                    : random.nextInt(partitions) + n / 20_000 * 5);
    assertThat(
            write(
                new PartitionWriters.Limits(
                    random.nextInt(5000), 5000, random.nextLong(80, 200) << 20),
                keys))
        .isGreaterThanOrEqualTo(9);
  }
}
