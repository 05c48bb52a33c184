package dev.logsieve.intersect;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.json.Slice;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.unsafe.types.UTF8String;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class KeySetTest {
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 62, 1023, 5000})
  void agreesWithAPlainSet(int count) {
    Random random = new Random(count);
    List<String> listed = Stream.generate(() -> key(random)).limit(count).toList();
    KeySet keys =
        new KeySet(
            Stream.of(
                    listed.subList(0, count / 3),
                    List.<String>of(),
                    listed.subList(count / 3, count))
                .map(part -> KeySet.pack(part.stream().map(UTF8String::fromString).iterator()))
                .toList(),
            count);

    Set<String> plain = new HashSet<>(listed);
    assertThat(Stream.concat(listed.stream(), Stream.generate(() -> key(random)).limit(5000)))
        .allMatch(key -> keys.contains(Slice.of(key)) == plain.contains(key));
    assertThat(keys.hashes().boxed())
        .isEqualTo(listed.stream().map(key -> BloomFilter.hash(Slice.of(key))).toList());
  }

  /** With so few letters, many keys repeat or begin like another. */
  private static String key(Random random) {
    StringBuilder key = new StringBuilder();
    random.ints(random.nextInt(12), 0, 3).forEach(letter -> key.append("a\0é".charAt(letter)));
    return key.toString();
  }
}
