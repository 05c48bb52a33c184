package dev.logsieve.reader.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.JsonSyntax;
import dev.logsieve.reader.json.JsonText;
import dev.logsieve.reader.json.MongoDates;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** All that the sampled values of one field had in common, from which a type is proposed. */
final class InferredType {
  /** An object with more keys than this is taken to use data as keys. */
  private static final int MOST_NESTED_KEYS = 300;

  /** So is an object with this many, if most of them occur only once. */
  private static final int MANY_KEYS = 50;

  private static final int MOST_LEVELS = 30;

  /** Bounds the memory of one tree, whatever the records hold. */
  private static final int MOST_FIELDS = 20_000;

  private static final byte[] MONGO_DATE = "\"$date\"".getBytes(UTF_8);

  private static final DataType TEXT_MAP =
      DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType);

  private final Tree tree;
  private final String name;
  private final FieldName meaning;
  private final int level;
  private final Scalars scalars;
  private final Map<String, InferredType> members = new LinkedHashMap<>();
  private @Nullable InferredType element;
  private @Nullable InferredType attached;
  private boolean keepsAttached;
  private long occurrences;
  private boolean isObject;
  private boolean isArray;

  /** Whether it is to be a MAP, or at the top whether it had more keys than are kept. */
  private boolean hasTooManyKeys;

  // Keys mostly come in the same order, so the one that came next last time is tried first.
  private byte[] spelling = {};
  private @Nullable InferredType firstMember;
  private @Nullable InferredType nextMember;

  /** What the fields of one tree share. */
  private static final class Tree {
    final TimeFormat times;
    final long latestEpoch;
    final JsonText text = new JsonText();
    final MongoDates mongo = new MongoDates();
    int size;
    @Nullable InferredType root;

    /** Counts anew, since fields may have been added below one that was forgotten meanwhile. */
    void makeRoom() {
      InferredType top = requireNonNull(root);
      if (top.size() > MOST_FIELDS / 2) {
        top.forgetLargestPart();
      }
      size = top.size();
    }

    Tree(TimeFormat times, long latestEpoch) {
      this.latestEpoch = latestEpoch;
      this.times = times;
    }
  }

  private InferredType(Tree tree, String name, FieldName meaning, int level) {
    this.tree = tree;
    this.name = name;
    this.level = level;
    this.meaning = meaning;
    this.scalars = new Scalars(meaning, tree.times, tree.latestEpoch);
    tree.size++;
    tree.root = tree.root == null ? this : tree.root;
  }

  /** No number after {@code latestEpoch}, in microseconds, is taken for a time. */
  static InferredType root(TimeFormat times, long latestEpoch) {
    return new InferredType(new Tree(times, latestEpoch), "", FieldName.ROOT, 0);
  }

  /** Returns a field for the values that lie outside the records. It is not yet a member. */
  InferredType outsideField(String key, TimeFormat times) {
    return new InferredType(new Tree(times, tree.latestEpoch), key, meaning.member(key), level + 1);
  }

  /**
   * Adds such a field as the last member, in place of the records' own of that name.
   *
   * @param mayHaveMore whether the input may have values that were not seen. The field then needs a
   *     column even if it was only null, since nothing else would read it.
   */
  void attach(InferredType outside, boolean mayHaveMore) {
    keepsAttached = mayHaveMore;
    members.keySet().removeIf(outside.name::equalsIgnoreCase);
    members.put(outside.name, outside);
    attached = outside;
  }

  /** Takes in a value that the scanner has checked, and returns the position after it. */
  int observe(byte[] bytes, int start) {
    occurrences++;
    byte first = bytes[start];
    if (first == '{' && level < MOST_LEVELS) {
      return isMongoDate(bytes, start)
          ? JsonSyntax.skipValue(bytes, start, 0)
          : observeMembers(bytes, start);
    }
    if (first == '[' && level < MOST_LEVELS) {
      return observeElements(bytes, start);
    }
    int end = JsonSyntax.skipValue(bytes, start, 0);
    if (first == '{' || first == '[') {
      isObject = true;
      isArray = true;
    } else if (!JsonText.isNull(bytes, start)) {
      scalars.observe(bytes, start, end);
    }
    return end;
  }

  private boolean isMongoDate(byte[] bytes, int brace) {
    if (level == 0
        || isObject
        || !hasAt(bytes, JsonSyntax.skipSpace(bytes, brace + 1), MONGO_DATE)) {
      return false;
    }
    try {
      tree.mongo.parseObject(bytes, brace);
      scalars.observeTime();
      return true;
    } catch (Rejection otherObject) {
      return false;
    }
  }

  private static boolean hasAt(byte[] bytes, int start, byte[] text) {
    return start + text.length <= bytes.length
        && Arrays.equals(bytes, start, start + text.length, text, 0, text.length);
  }

  private int observeMembers(byte[] bytes, int brace) {
    isObject = true;
    InferredType previous = null;
    int position = JsonSyntax.skipSpace(bytes, brace + 1);
    while (bytes[position] != '}') {
      InferredType member = previous == null ? firstMember : previous.nextMember;
      int keyEnd;
      if (member != null && hasAt(bytes, position, member.spelling)) {
        keyEnd = position + member.spelling.length;
      } else {
        keyEnd = JsonSyntax.skipString(bytes, position);
        member = member(tree.text.unescape(bytes, position, keyEnd).toString());
        if (member != null) {
          member.spelling = Arrays.copyOfRange(bytes, position, keyEnd);
          if (previous == null) {
            firstMember = member;
          } else {
            previous.nextMember = member;
          }
        }
      }
      int value = JsonSyntax.skipColon(bytes, keyEnd);
      position =
          afterValue(
              bytes,
              member == null
                  ? JsonSyntax.skipValue(bytes, value, 0)
                  : member.observe(bytes, value));
      previous = member;
    }
    return position + 1;
  }

  private int observeElements(byte[] bytes, int bracket) {
    isArray = true;
    int position = JsonSyntax.skipSpace(bytes, bracket + 1);
    while (bytes[position] != ']') {
      position = afterValue(bytes, element().observe(bytes, position));
    }
    return position + 1;
  }

  /** The position of the next member or element, or of the closing bracket. */
  private static int afterValue(byte[] bytes, int end) {
    int position = JsonSyntax.skipSpace(bytes, end);
    return bytes[position] == ',' ? JsonSyntax.skipSpace(bytes, position + 1) : position;
  }

  private @Nullable InferredType member(String key) {
    InferredType known = members.get(key);
    if (known != null) {
      return known;
    }
    if (tree.size >= MOST_FIELDS) {
      tree.makeRoom();
    }
    hasTooManyKeys |=
        members.size() >= (level == 0 ? SchemaProposal.MOST_LEAVES : MOST_NESTED_KEYS);
    if (hasTooManyKeys) {
      return null;
    }
    return members.computeIfAbsent(
        key, added -> new InferredType(tree, added, meaning.member(added), level + 1));
  }

  /** Makes room for other fields, by turning the object that has the most below it into a map. */
  private void forgetLargestPart() {
    InferredType largest = parts().max(Comparator.comparingInt(InferredType::size)).orElseThrow();
    if (largest.size() > 1 && (level == 0 || members.isEmpty() || 2 * largest.size() > size())) {
      largest.forgetLargestPart();
    } else if (level > 0) {

      members.clear();
      firstMember = null;
      hasTooManyKeys = true;
    }
  }

  private Stream<InferredType> parts() {
    return Stream.concat(members.values().stream(), Stream.ofNullable(element));
  }

  private int size() {
    return 1 + parts().mapToInt(InferredType::size).sum();
  }

  private InferredType element() {
    if (element == null) {
      element = new InferredType(tree, name, meaning.element(), level + 1);
    }
    return element;
  }

  /** Takes in what another part of the sample found of the same field. */
  void absorb(InferredType other) {
    scalars.absorb(other.scalars);
    occurrences += other.occurrences;
    isObject |= other.isObject;
    isArray |= other.isArray;
    hasTooManyKeys |= other.hasTooManyKeys;
    other.members.forEach(
        (key, theirs) -> Optional.ofNullable(member(key)).ifPresent(own -> own.absorb(theirs)));
    if (other.element != null) {
      element().absorb(other.element);
    }
  }

  boolean hasTooManyKeys() {
    return hasTooManyKeys;
  }

  private boolean isOnlyObject() {
    return isObject && !isArray && scalars.isEmpty();
  }

  private boolean isOnlyArray() {
    return isArray && !isObject && scalars.isEmpty();
  }

  private boolean hasDataAsKeys() {
    return hasTooManyKeys
        || (members.size() >= MANY_KEYS
            && 2 * members.values().stream().filter(member -> member.occurrences == 1).count()
                > members.size());
  }

  /** Whether anything was seen that says what its type is. */
  private boolean hasValue() {
    if (isStruct()) {
      return members.values().stream().anyMatch(InferredType::hasValue);
    }
    return isOnlyArray() ? element().hasValue() : isObject || scalars.hasValue();
  }

  private boolean isStruct() {
    return isOnlyObject()
        && (level == 0
            || (!hasDataAsKeys()
                && !members.isEmpty()
                && members.values().stream().allMatch(InferredType::canBeAField)));
  }

  /**
   * A name with a control character would reach a terminal raw. No type takes Infinity beside text.
   */
  private boolean canBeAField() {
    return name.codePoints().noneMatch(Character::isISOControl)
        && (scalars.fitsText()
            || (!isObject && !isArray && scalars.type().equals(DataTypes.DoubleType)));
  }

  /**
   * The narrowest type that takes every value seen. STRING takes any.
   *
   * @param withNulls whether a field that was only null is a STRING, or is left out
   */
  DataType type(boolean withNulls) {
    if (isStruct()) {
      return DataTypes.createStructType(
          members.values().stream()
              .filter(
                  member ->
                      member.canBeAField()
                          && (withNulls
                              || member.hasValue()
                              || (member == attached && keepsAttached)))
              .map(
                  member ->
                      DataTypes.createStructField(member.name, typeOf(member, withNulls), true))
              .toList());
    }
    if (isOnlyObject() && members.values().stream().allMatch(member -> member.scalars.fitsText())) {
      return TEXT_MAP;
    }
    if (isOnlyArray() && element().canBeAField()) {
      return DataTypes.createArrayType(element().type(withNulls));
    }
    return isObject || isArray ? DataTypes.StringType : scalars.type();
  }

  /**
   * An empty envelope is stored as a map, which later fields fit. For a query it is text, since SQL
   * cannot compare the rows of a view that has a map.
   */
  private DataType typeOf(InferredType member, boolean withNulls) {
    if (member == attached && member.members.isEmpty() && !member.hasTooManyKeys) {
      return withNulls ? DataTypes.StringType : TEXT_MAP;
    }
    return member.type(withNulls || !member.hasValue());
  }

  /** The top-level fields that {@link #type} leaves out. */
  List<String> leftOut() {
    return members.values().stream()
        .filter(member -> !member.canBeAField())
        .map(member -> Field.join("", member.name))
        .toList();
  }

  /**
   * Turns structs into maps until the type has at most so many leaves. It prefers the smallest
   * struct that is enough.
   */
  void shrinkTo(int leaves) {
    Map<InferredType, Long> sizes = new LinkedHashMap<>();
    for (long excess = countLeaves(sizes) - leaves;
        excess > 0 && !sizes.isEmpty();
        excess = countLeaves(sizes) - leaves) {
      long needed = excess;
      sizes.entrySet().stream()
              .filter(struct -> struct.getValue() > needed)
              .min(Map.Entry.comparingByValue())
              .orElseGet(() -> Collections.max(sizes.entrySet(), Map.Entry.comparingByValue()))
              .getKey()
              .hasTooManyKeys =
          true;
      sizes.clear();
    }
  }

  /** A map counts as one leaf. It notes the number for each nested struct. */
  private long countLeaves(Map<InferredType, Long> sizes) {
    if (!isStruct()) {
      return isOnlyArray() ? element().countLeaves(sizes) : 1;
    }
    long leaves = members.values().stream().mapToLong(member -> member.countLeaves(sizes)).sum();
    if (level > 0) {
      sizes.put(this, leaves);
    }
    sizes.remove(attached);
    return leaves;
  }

  /** The paths of the fields that would be times, if the abbreviation of their zone were known. */
  Stream<String> foreignTimes(String path) {
    return scalars.isForeignTime()
        ? Stream.of(path)
        : Stream.concat(
            members.values().stream()
                .flatMap(member -> member.foreignTimes(Field.join(path, member.name))),
            Stream.ofNullable(element).flatMap(each -> each.foreignTimes(path)));
  }
}
