package dev.logsieve.reader.json;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys known in one object field, found by their bytes. Bounded, as keys may be data. */
final class Members {
  private static final int MAX_OTHERS = 500;
  private static final int MAX_KEY_BYTES = 200;
  private static final int SLOTS = 2048;

  /** What followed the opening brace last time. */
  final Prediction opening = new Prediction();

  final Field owner;

  /** A bit for each {@link RescuedJson} whose schema has this object as a struct. */
  long rescuedBy;

  /** Whether a reader wants the members that it has not named, too. */
  boolean wantsAll;

  /** A field that lies outside the object. The object's own member of that name is not declared. */
  @Nullable Field outside;

  private final Map<String, Field> byName = new LinkedHashMap<>();
  private final Set<String> wantedInLowerCase = new HashSet<>();

  /** By the bit of a {@link RescuedJson}, the members that it knows and does not keep. */
  private final Map<Long, DroppedFields> dropped = new HashMap<>();

  private final Field unremembered;
  private final JsonText text = new JsonText();
  private final byte[][] spellings = new byte[SLOTS][];
  private final Field[] fields = new Field[SLOTS];
  private int spellingCount;
  private int others;

  Members(Field owner) {
    this.owner = owner;
    this.unremembered = Field.member(owner, "");
    unremembered.seen = true;
  }

  Field declare(String key) {
    wantedInLowerCase.add(key.toLowerCase(Locale.ROOT));
    return add(key);
  }

  boolean isNearWanted(String key) {
    return wantedInLowerCase.contains(key.toLowerCase(Locale.ROOT));
  }

  Collection<Field> all() {
    return byName.values();
  }

  /** The field for a key, given with its quotes. */
  Field find(byte[] bytes, int start, int end) {
    int tail = Math.max(start, end - 8);
    long ending = Bytes.word(bytes, tail) << (64 - 8 * (end - tail));
    long beginning = Bytes.word(bytes, start) << (64 - 8 * (end - tail));
    int slot =
        (int) (((beginning * 31 + Long.rotateLeft(ending, 29)) * 0x9e3779b97f4a7c15L) >>> 53);
    for (; spellings[slot] != null; slot = (slot + 1) % SLOTS) {
      if (Arrays.equals(spellings[slot], 0, spellings[slot].length, bytes, start, end)) {
        return fields[slot];
      }
    }
    Field field = findByName(bytes, start, end);
    if (spellingCount < SLOTS / 2 && end - start <= MAX_KEY_BYTES) {
      spellings[slot] = Arrays.copyOfRange(bytes, start, end);
      fields[slot] = field;
      spellingCount++;
    }
    return field;
  }

  private Field findByName(byte[] bytes, int start, int end) {
    String key = text.unescape(bytes, start, end).toString();
    Field known = byName.get(key);
    if (known != null) {
      return known == outside ? unremembered : known;
    }
    // A wanted key in the wrong letter case fails the run, so there is always room to note it.
    boolean nearMiss = isNearWanted(key);
    if (others < (nearMiss ? 2 * MAX_OTHERS : MAX_OTHERS) && end - start <= MAX_KEY_BYTES) {
      others++;
      return add(key);
    }
    return unremembered;
  }

  private Field add(String key) {
    return byName.computeIfAbsent(key, name -> withDrops(Field.member(owner, name)));
  }

  /** Has the {@link RescuedJson} with this bit pass over some members. */
  void drop(long bit, DroppedFields fields) {
    dropped.put(bit, fields);
    byName.values().forEach(this::withDrops);
  }

  private Field withDrops(Field member) {
    dropped.forEach(
        (bit, fields) -> member.declaredBy |= fields.drops(requireNonNull(member.key)) ? bit : 0);
    return member;
  }
}
