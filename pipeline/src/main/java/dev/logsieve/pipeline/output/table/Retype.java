package dev.logsieve.pipeline.output.table;

import static java.util.Objects.requireNonNull;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Rescue;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.rows.SourceColumn;
import java.io.IOException;
import java.io.Serializable;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.collections4.SetUtils;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SerializableTable;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PropertyUtil;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Changes or adds columns, and fills them. The new schema and all the rewritten files are one
 * commit, which succeeds only on the very table that they were made from. After a racing load, the
 * next attempt rewrites only that load's files.
 */
final class Retype {
  /** With a field's path after it, the property that says when the field was last retyped. */
  private static final String RETYPED = "logsieve.retyped.";

  private final Engine engine;
  private final Upkeep upkeep;
  private final String folder;

  /** By a data file and its delete files, what was made of it for {@link #writtenFor}. */
  private final Map<List<String>, Rewritten> rewritten = new HashMap<>();

  private List<Types.StructType> writtenFor = List.of();
  private List<Rewritten> committed = List.of();

  /** It is no record, since Kryo cannot serialize one. */
  private static final class Rewritten implements Serializable {
    private static final long serialVersionUID = 1;

    final DataFile file;
    final RowRetyper.Counts counts;

    Rewritten(DataFile file, RowRetyper.Counts counts) {
      this.file = file;
      this.counts = counts;
    }
  }

  Retype(Engine engine, Upkeep upkeep, String folder) {
    this.engine = engine;
    this.upkeep = upkeep;
    this.folder = folder;
  }

  /**
   * The fields to change, with their new types. The fields of a struct that the table has are
   * changed one by one.
   */
  private static Map<FieldPath, DataType> changes(
      Types.StructType stored, StructType wanted, List<String> parent) {
    Map<FieldPath, DataType> changes = new LinkedHashMap<>();
    // A field is moved behind the one before it, so that one must be changed first.
    List<String> names = stored.fields().stream().map(Types.NestedField::name).toList();
    for (StructField field :
        Stream.of(wanted.fields())
            .sorted(Comparator.comparing(each -> names.indexOf(each.name())))
            .toList()) {
      List<String> keys = ListUtils.union(parent, List.of(field.name()));
      Types.NestedField own = stored.caseInsensitiveField(field.name());
      if (own != null && !own.name().equals(field.name())) {
        throw refusal(new FieldPath(keys), "is spelt " + own.name() + " in the table");
      }
      if (own != null
          && own.type().isStructType()
          && field.dataType() instanceof StructType struct) {
        changes.putAll(changes(own.type().asStructType(), struct, keys));
      } else {
        // The structs in an array or a map keep their other fields too.
        changes.put(
            new FieldPath(keys),
            own == null
                ? field.dataType()
                : Schemas.unionOfTypes(field.dataType(), IcebergTypes.toSpark(own.type())));
      }
    }
    return changes;
  }

  /** Throws unless the table can be given these types. */
  static void check(Table table, StructType wanted) {
    Set<String> fixed = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    Collections.addAll(fixed, TableLayout.LOAD_DATE, Rescue.COLUMN, SourceColumn.NAME);
    for (FieldPath path : changes(table.schema().asStruct(), wanted, List.of()).keySet()) {
      Types.NestedField own = table.schema().findField(String.join(".", path.keys()));
      if (fixed.contains(path.keys().get(0))
          || MetadataColumns.isMetadataColumn(path.keys().get(0))) {
        throw refusal(path, "is a column of logsieve's or Iceberg's own");
      }
      if (own != null
          && table.specs().values().stream()
              .flatMap(spec -> spec.fields().stream())
              .anyMatch(partition -> partition.sourceId() == own.fieldId())) {
        throw refusal(path, "partitions the table");
      }
      if (own != null && (own.isRequired() || hasBinary(IcebergTypes.toSpark(own.type())))) {
        throw refusal(path, "is NOT NULL, or has a type that no load writes");
      }
    }
    List<String> branches =
        table.refs().entrySet().stream()
            .filter(
                ref -> ref.getValue().isBranch() && !ref.getKey().equals(SnapshotRef.MAIN_BRANCH))
            .map(Map.Entry::getKey)
            .toList();
    if (!wanted.isEmpty() && !branches.isEmpty()) {
      throw UserException.usage(
          "Retyping would make the column null on these branches: "
              + Messages.some(branches, 10)
              + ".",
          "Nothing was changed. Drop them first, or keep them as tags.");
    }
    try {
      changeSchema(table.newTransaction(), wanted);
    } catch (ValidationException | IllegalArgumentException refused) {
      throw UserException.usage(
          "Iceberg refuses --retype: " + refused.getMessage(), "Nothing was changed.");
    }
  }

  private static boolean hasBinary(DataType type) {
    return type.equals(DataTypes.BinaryType)
        || Schemas.parts(type).stream().anyMatch(Retype::hasBinary);
  }

  private static UserException refusal(FieldPath field, String cause) {
    return UserException.usage(
        "Cannot retype " + field + ", which " + cause + ".",
        "Nothing was changed. Name another column.");
  }

  /** Iceberg allows few changes of type, so a field is replaced by a new one of its name. */
  private static void changeSchema(Transaction change, StructType wanted) {
    Schema schema = change.table().schema();
    Map<String, String> properties = change.table().properties();
    UpdateSchema update = change.updateSchema();
    boolean mayRescue = false;
    for (Map.Entry<FieldPath, DataType> field :
        changes(schema.asStruct(), wanted, List.of()).entrySet()) {
      List<String> keys = field.getKey().keys();
      String path = String.join(".", keys);
      String parent = keys.size() == 1 ? null : String.join(".", keys.subList(0, keys.size() - 1));
      List<Types.NestedField> siblings =
          (parent == null ? schema.asStruct() : schema.findType(parent).asStructType()).fields();
      int place =
          ListUtils.indexOf(siblings, sibling -> sibling.name().equals(field.getKey().lastKey()));
      Type type = IcebergTypes.of(path, field.getValue());
      if (place < 0) {
        update.addColumn(parent, field.getKey().lastKey(), type);
      } else if (!IcebergTypes.toSpark(siblings.get(place).type()).equals(field.getValue())) {
        mayRescue = true;
        update
            .deleteColumn(path)
            .addColumn(parent, field.getKey().lastKey(), type, siblings.get(place).doc());
        if (place == 0) {
          update.moveFirst(path);
        } else {
          update.moveAfter(path, schema.findColumnName(siblings.get(place - 1).fieldId()));
        }
      }
    }
    if (mayRescue && schema.findField(Rescue.COLUMN) == null) {
      update.addColumn(Rescue.COLUMN, Types.StringType.get());
    }
    update.commit();
    // Iceberg has dropped the properties of the old field, such as the one that keeps it out of the
    // statistics.
    UpdateProperties restored = change.updateProperties();
    SetUtils.difference(properties.keySet(), change.table().properties().keySet())
        .forEach(key -> restored.set(key, properties.get(key)));
    restored.commit();
  }

  /** Throws CommitFailedException if another writer came first. */
  void attempt(Supplier<Table> current) throws IOException {
    Table table = current.get();
    BaseTransaction change = TableCatalog.begin(table);
    changeSchema(change, upkeep.retype());
    List<Types.StructType> schemas =
        List.of(table.schema().asStruct(), change.table().schema().asStruct());
    if (!schemas.equals(writtenFor)) {
      rewritten.clear();
      writtenFor = schemas;
    }
    List<FileScanTask> tasks = FileRewrite.plan(table.newScan());
    rewrite(
        table,
        change.table(),
        tasks.stream().filter(task -> !rewritten.containsKey(key(task))).toList());
    committed = tasks.stream().map(task -> requireNonNull(rewritten.get(key(task)))).toList();
    if (!tasks.isEmpty()) {
      RewriteFiles files =
          change.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
      tasks.forEach(task -> files.deleteFile(task.file()));
      committed.stream()
          .map(each -> each.file)
          .filter(file -> file.recordCount() > 0)
          .forEach(files::addFile);
      files.commit();
    }
    UpdateProperties times = change.updateProperties();
    changes(table.schema().asStruct(), upkeep.retype(), List.of())
        .keySet()
        .forEach(field -> times.set(RETYPED + field, Instant.now().toString()));
    times.commit();
    Compaction.noteAllRewritten(change.table());
    TableCatalog.checkIsCurrent(change, current.get());
    TableCatalog.commitOnce(change);
  }

  /** Whether a field, or one that holds it, was retyped after this time. */
  static boolean hasFilled(Table table, String path, Instant after) {
    return PropertyUtil.propertiesWithPrefix(table.properties(), RETYPED).entrySet().stream()
        .anyMatch(
            field ->
                (path + ".").startsWith(field.getKey() + ".")
                    && Instant.parse(field.getValue()).isAfter(after));
  }

  private static List<String> key(FileScanTask task) {
    return Stream.concat(
            Stream.of(task.file().location()),
            task.deletes().stream().map(file -> file.location() + "#" + file.contentOffset()))
        .toList();
  }

  private void rewrite(Table before, Table after, List<FileScanTask> tasks) throws IOException {
    Broadcast<Table> source = engine.context().broadcast(SerializableTable.copyOf(before));
    Schema schema = after.schema();
    MetricsConfig metrics = MetricsConfig.forTable(after);
    List<FieldPath> fields =
        List.copyOf(changes(before.schema().asStruct(), upkeep.retype(), List.of()).keySet());
    TimeFormat times = upkeep.times();
    String target = folder;
    List<Rewritten> results =
        engine.describing(
            "maintain: retype",
            () ->
                FileRewrite.inTasks(engine, tasks)
                    .map(
                        task -> {
                          Table table = source.value();
                          RowRetyper retyper =
                              new RowRetyper(table.schema(), schema, fields, times);
                          CloseableIterable<Record> rows =
                              CloseableIterable.transform(
                                  FileRewrite.read(table, task, table.schema()), retyper::apply);
                          return new Rewritten(
                              FileRewrite.write(table, schema, metrics, task, rows, target),
                              retyper.counts());
                        })
                    .collect());
    for (int index = 0; index < tasks.size(); index++) {
      rewritten.put(key(tasks.get(index)), results.get(index));
    }
  }

  String describe() {
    return Messages.count(committed.stream().mapToLong(file -> file.counts.filled).sum(), "value")
        + " in the new type, and "
        + Messages.number(committed.stream().mapToLong(file -> file.counts.rescued).sum())
        + " in "
        + Rescue.COLUMN
        + ". If the table's loads declare their schema, give it the same type. A column that a rule"
        + " has made from it changes only with --reload.";
  }
}
