package dev.logsieve.intersect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.Sandbox;
import dev.logsieve.intersect.BloomFilter.Size;
import dev.logsieve.reader.json.Slice;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BloomFilterTest extends Sandbox {
  private static long hash(int number) {
    return BloomFilter.hash(Slice.of(url(number)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1 << 20, 700})
  void passesEveryKeyAndFewOthersInOneShardOrMany(int shardWords) {
    int keys = 50_000;
    // As tight as 1 GiB is for 700 million keys: 12 bits each.
    Size size = Size.of(keys, 4L * keys * 12 / 8, shardWords).orElseThrow();
    List<Long> hashes = IntStream.range(0, keys).mapToObj(BloomFilterTest::hash).toList();
    BloomFilter filter = FilterBuilder.build(ENGINE.context().parallelize(hashes, 3), size);
    assertThat(hashes).allMatch(filter::mightContain);
    assertThat(
            IntStream.range(keys, 3 * keys)
                .filter(number -> filter.mightContain(hash(number)))
                .count())
        .isLessThan(2 * keys * 15 / 1000);
  }

  @Test
  void manyTasksDoNotEachSendTheDriverAFilter() {
    // One filter of 7.5 MB from each task would exceed spark.driver.maxResultSize.
    Size size = Size.of(2_500_000, 1L << 30, 1 << 20).orElseThrow();
    List<Long> hashes = IntStream.range(0, 160).mapToObj(BloomFilterTest::hash).toList();

    assertThat(hashes)
        .allMatch(
            FilterBuilder.build(ENGINE.context().parallelize(hashes, 160), size)::mightContain);
  }

  @Test
  void isCappedAndSkippedWhereItWouldNotHelp() {
    Size largest = Size.of(700_000_000, 64L << 30, 1 << 20).orElseThrow();
    assertThat(8L * largest.shards * largest.wordsPerShard).isEqualTo(1L << 30);
    assertThat(Size.of(700_000_000, 512L << 20, 1 << 20)).isEmpty();
  }
}
