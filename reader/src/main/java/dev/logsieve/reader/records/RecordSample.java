package dev.logsieve.reader.records;

import dev.logsieve.reader.files.Fingerprint;
import dev.logsieve.reader.json.Slice;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * The places and hashes of a few dozen records of a file. They show whether another file is an
 * edited version or a shorter copy of it, after the file itself has gone.
 *
 * <p>A record is chosen by its place alone, so a file's sample can be built from splits and from
 * many loads. It has the first records, those at each power of two, and those at 8 to 16 even
 * steps.
 *
 * @param text as tables store it: for each record {@code OFFSET:LENGTH:HASH} in base 36
 */
public record RecordSample(String text) implements Serializable {
  public static final RecordSample EMPTY = new RecordSample("");
  private static final int FIRST_RECORDS = 8;
  private static final int RADIX = 36;

  /** One record. It covers the bytes from {@code offset} to {@code end}, both included. */
  public record Mark(long offset, long end, int hash) {
    boolean isAtPowerOfTwo() {
      return Long.highestOneBit(offset - 1) != Long.highestOneBit(end);
    }
  }

  /** Collects the records of one split that a sample of the whole file may need. */
  static final class Builder {
    private final List<Mark> marks = new ArrayList<>();

    void offer(JsonRecord record, long end) {
      // A task may have met a few of the file's first records out of order.
      if ((marks.size() < 2 * FIRST_RECORDS || isAtStep(record.offset(), end, end))
          && !record.isBlank()) {
        marks.add(new Mark(record.offset(), end, hash(record)));
      }
    }

    RecordSample build() {
      return of(marks.stream());
    }
  }

  /**
   * A container may print the same text again and again, so the line around it, which has a time,
   * counts too.
   */
  public static int hash(JsonRecord record) {
    return 31 * hash(record.wrapper()) + hash(record.raw());
  }

  private static int hash(Slice text) {
    return text.isEmpty() ? 0 : (int) Fingerprint.hash(text.bytes(), text.start(), text.length());
  }

  private static boolean isAtStep(long offset, long end, long fileLength) {
    long step = Math.max(1, Long.highestOneBit(fileLength) / 8);
    return ((offset - 1) & -step) != (end & -step);
  }

  private static RecordSample of(Stream<Mark> marks) {
    return new RecordSample(
        marks
            .sorted(Comparator.comparingLong(Mark::offset))
            .map(
                mark ->
                    Long.toString(mark.offset, RADIX)
                        + ":"
                        + Long.toString(mark.end - mark.offset, RADIX)
                        + ":"
                        + Integer.toUnsignedString(mark.hash, RADIX))
            .collect(Collectors.joining(" ")));
  }

  /** In the order of the file. */
  public List<Mark> marks() {
    List<Mark> marks = new ArrayList<>();
    for (String mark : StringUtils.split(text)) {
      String[] parts = StringUtils.split(mark, ':');
      long offset = Long.parseLong(parts[0], RADIX);
      marks.add(
          new Mark(
              offset,
              offset + Long.parseLong(parts[1], RADIX),
              Integer.parseUnsignedInt(parts[2], RADIX)));
    }
    return marks;
  }

  /** Joins the samples of two parts of one file. */
  public RecordSample and(RecordSample other) {
    return of(Stream.concat(marks().stream(), other.marks().stream()).distinct());
  }

  /** Returns only the records that are kept of a file of this length. */
  public RecordSample thinned(long length) {
    List<Mark> marks = marks();
    return of(
        Stream.concat(
            marks.stream().limit(FIRST_RECORDS),
            marks.stream()
                .skip(FIRST_RECORDS)
                .filter(mark -> mark.isAtPowerOfTwo() || isAtStep(mark.offset, mark.end, length))));
  }

  /** The records that are spread evenly over the first {@code length} bytes. */
  public List<Mark> spread(long length) {
    return marks().stream()
        .filter(mark -> mark.offset < length && isAtStep(mark.offset, mark.end, length))
        .toList();
  }

  /**
   * Whether a shorter file has each of these records that lies within its length, and in the same
   * place.
   *
   * @param shorter the sample of a reading of that whole file, not thinned
   */
  public boolean agreesWith(Reached shorter) {
    Map<Long, Integer> theirs = new HashMap<>();
    shorter.sample().marks().forEach(mark -> theirs.put(mark.offset, mark.hash));
    return marks().stream()
        .allMatch(
            mark ->
                theirs.containsKey(mark.offset)
                    ? theirs.get(mark.offset) == mark.hash
                    : mark.end > shorter.end());
  }

  /** Whether this has every record of another file, of which {@code shorter} is a whole reading. */
  public boolean hasAllOf(Reached shorter) {
    return shorter.sample().size() <= FIRST_RECORDS
        && marks().containsAll(shorter.sample().marks());
  }

  /** Whether both have the same first record, or one has no sample. */
  public boolean mayBeginLike(RecordSample other) {
    return text.isEmpty()
        || other.text.isEmpty()
        || marks().get(0).hash == other.marks().get(0).hash;
  }

  public int size() {
    return StringUtils.countMatches(text, ':') / 2;
  }
}
