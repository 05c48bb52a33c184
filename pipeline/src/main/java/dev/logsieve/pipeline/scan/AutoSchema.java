package dev.logsieve.pipeline.scan;

import dev.logsieve.reader.records.RecordFormat;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import dev.logsieve.reader.schema.SchemaProposal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * Builds the schema of {@code --schema auto} from what the output has and what the sample has. A
 * field that is added first keeps its type. Whatever cannot be added goes to {@link Rescue#COLUMN},
 * so no drift fails a load.
 */
public final class AutoSchema {
  /**
   * Joined by dots and in any letter case, since that is how Iceberg, and by default Spark, tell
   * fields apart.
   */
  private final Set<String> takenPaths = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  /** How many nested leaves an envelope may add when the records have used up theirs. */
  private static final int ROOM_FOR_ENVELOPE = 100;

  private final Predicate<String> isReserved;
  private StructType columns = new StructType();

  /**
   * The number of leaves inside structs. Top-level fields have room of their own, which these
   * cannot use up.
   */
  private long nestedLeaves;

  /** No column may have a name that {@code isReserved} accepts. */
  public AutoSchema(Predicate<String> isReserved) {
    this.isReserved = isReserved;
    take(Rescue.COLUMN);
  }

  /** Adds all that the output has, but for any type that the scan cannot decode. */
  public AutoSchema keep(StructType stored) {
    columns = merge(columns, Schemas.without(stored, isReserved), "", Integer.MAX_VALUE);
    return this;
  }

  /** As {@link #keep(StructType)}, and then adds the user's hints, whose types win. */
  public AutoSchema keep(StructType stored, StructType hints) {
    return keep(Schemas.union(withTypesOf(hints, stored), hints));
  }

  /** Adds the new fields of a sample. Their number is limited, since keys may be data. */
  public AutoSchema add(StructType proposal) {
    // A record's own _source must not add fields to the column that says where it came from.
    Predicate<String> isTaken = isReserved.or(name -> SourceColumn.is(name, columns));
    columns = merge(columns, Schemas.without(proposal, isTaken), "", SchemaProposal.MOST_LEAVES);
    return this;
  }

  /**
   * Adds the fields that have only been null. A bare null counts as text, and so must not hide a
   * shape that the other schema has.
   */
  public AutoSchema addNulls(StructType sampled, StructType earlier) {
    return add(Schemas.without(sampled, name -> !Schemas.isNested(sampled.apply(name).dataType())))
        .add(earlier)
        .add(sampled);
  }

  public StructType build() {
    return columns.add(Rescue.COLUMN, DataTypes.StringType);
  }

  private StructType merge(StructType known, StructType more, String parent, long most) {
    Map<String, StructField> fields = new LinkedHashMap<>();
    Stream.of(known.fields()).forEach(field -> fields.put(field.name(), field));
    for (StructField field : more.fields()) {
      String path = parent + field.name();
      StructField same = fields.get(field.name());
      long room = path.equals(RecordFormat.ENVELOPE) ? most + ROOM_FOR_ENVELOPE : most;
      boolean hasRoom = (parent.isEmpty() ? fields.size() : nestedLeaves) < room;
      if (same != null || (!field.name().isEmpty() && hasRoom && take(path))) {
        Optional<DataType> merged =
            merge(same == null ? null : same.dataType(), field.dataType(), path + ".", room);
        merged.ifPresent(
            type ->
                fields.put(field.name(), DataTypes.createStructField(field.name(), type, true)));
        nestedLeaves +=
            same == null && !parent.isEmpty() && !(field.dataType() instanceof StructType) ? 1 : 0;
      }
    }
    return DataTypes.createStructType(List.copyOf(fields.values()));
  }

  /**
   * Whether the path was free. For a few letters, such as the Turkish I with a dot, the two
   * spellings differ.
   */
  private boolean take(String path) {
    List<String> spellings = List.of(path, path.toLowerCase(Locale.ROOT));
    return spellings.stream().noneMatch(takenPaths::contains) && takenPaths.addAll(spellings);
  }

  /** Empty if nothing of the field can be a column. */
  private Optional<DataType> merge(
      @Nullable DataType known, DataType more, String path, long most) {
    if (more instanceof StructType && known == null && nestedLeaves >= most) {
      return merge(
          null, DataTypes.createMapType(DataTypes.StringType, DataTypes.StringType), path, most);
    }
    if (more instanceof StructType struct && (known == null || known instanceof StructType)) {
      StructType both =
          merge(known == null ? new StructType() : (StructType) known, struct, path, most);
      return both.isEmpty() ? Optional.empty() : Optional.of(both);
    }
    // Iceberg names the parts of an array or a map as if they were fields.
    if (more instanceof ArrayType array
        && (known == null ? take(path + "element") : known instanceof ArrayType)) {
      return merge(
              known == null ? null : ((ArrayType) known).elementType(),
              array.elementType(),
              path + "element.",
              most)
          .map(DataTypes::createArrayType);
    }
    if (known != null) {
      return Optional.of(known);
    }
    if (more instanceof MapType map
        && map.keyType().equals(DataTypes.StringType)
        && take(path + "key")
        && take(path + "value")) {
      return merge(null, map.valueType(), path + "value.", most)
          .map(values -> DataTypes.createMapType(DataTypes.StringType, values));
    }

    return Optional.of(more).filter(Schemas::isScalar);
  }

  /**
   * The proposal, with the type that {@code stored} has for each field that both have. A field that
   * it has only in another letter case is left out.
   */
  public static StructType withTypesOf(StructType stored, StructType proposal) {
    List<String> names = List.of(stored.fieldNames());
    return DataTypes.createStructType(
        Stream.of(proposal.fields())
            .filter(
                field ->
                    names.contains(field.name())
                        || names.stream().noneMatch(field.name()::equalsIgnoreCase))
            .map(
                field ->
                    names.contains(field.name())
                        ? DataTypes.createStructField(
                            field.name(),
                            withTypesOf(stored.apply(field.name()).dataType(), field.dataType()),
                            true)
                        : field)
            .toList());
  }

  private static DataType withTypesOf(DataType stored, DataType proposed) {
    if (stored instanceof ArrayType theirs && proposed instanceof ArrayType own) {
      return DataTypes.createArrayType(withTypesOf(theirs.elementType(), own.elementType()));
    }
    return stored instanceof StructType theirs && proposed instanceof StructType own
        ? withTypesOf(theirs, own)
        : stored;
  }
}
