package dev.logsieve.reader.scan;

import dev.logsieve.reader.json.RejectReason;
import java.io.Serializable;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** What became of some lines. {@code tallies} are further counts by name, such as by reason. */
public record Counts(
    long bytes, long lines, long accepted, long rejected, long blank, Map<String, Long> tallies)
    implements Serializable {
  public static final Counts NONE = new Counts(0, 0, 0, 0, 0, Map.of());

  /** The tally of the uncompressed bytes of all lines. */
  public static final String TEXT_BYTES = "text_bytes";

  /** The tally of the lines of plain text that end with a JSON object. */
  public static final String TEXTS_BEFORE_OBJECTS = "texts_before_objects";

  /** The tally of the uncompressed bytes of the rejected lines. */
  public static final String REJECTED_BYTES = "rejected_bytes";

  /** Followed by a rule's name, the tally of the accepted records that it left out. */
  public static final String EXCLUDED = "excluded:";

  public Counts {
    if (lines != accepted + rejected + blank) {
      throw new IllegalStateException("a line is not accounted for");
    }
  }

  public Counts plus(Counts other) {
    Map<String, Long> both = new TreeMap<>(tallies);
    other.tallies.forEach((name, count) -> both.merge(name, count, Long::sum));
    return new Counts(
        bytes + other.bytes,
        lines + other.lines,
        accepted + other.accepted,
        rejected + other.rejected,
        blank + other.blank,
        both);
  }

  public long tally(String name) {
    return tallies.getOrDefault(name, 0L);
  }

  public long excluded() {
    return tallies.keySet().stream()
        .filter(name -> name.startsWith(EXCLUDED))
        .mapToLong(this::tally)
        .sum();
  }

  /** The rejects by reason. */
  public Map<String, Long> reasons() {
    Map<String, Long> reasons = new TreeMap<>(tallies);
    reasons.keySet().retainAll(Stream.of(RejectReason.values()).map(RejectReason::label).toList());
    return reasons;
  }
}
