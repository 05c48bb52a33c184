package dev.logsieve.reader.rows;

import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.scan.DecodedRow;
import java.io.Reader;
import java.io.Serializable;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * A row for every accepted line. The jobs and the data source both make their rows with this.
 *
 * @param schema each column takes its value from the source of the same name, and is null if there
 *     is none
 * @param sources one that has no column is still read, so that its type is checked
 * @param declared the whole schema, which says what goes into {@link Rescue#COLUMN}
 */
public record ColumnProjection(
    StructType schema,
    List<? extends Source> sources,
    StructType declared,
    FolderColumns folders,
    ValueFormat format)
    implements Projection {

  /**
   * Where a column's value comes from: a field of the record, or a folder column of the same name.
   */
  public interface Source extends Serializable {
    String name();

    DataType type();

    FieldPath field();

    ColumnReader reader(LineScanner scanner, ValueFormat format);
  }

  /** A field as the schema declares it. */
  public record Declared(String name, DataType type) implements Source {
    public static Declared of(StructField column) {
      return new Declared(column.name(), column.dataType());
    }

    @Override
    public FieldPath field() {
      return new FieldPath(List.of(name));
    }

    @Override
    public ColumnReader reader(LineScanner scanner, ValueFormat format) {
      return ValueReader.of(scanner.root().child(name), type, scanner, format);
    }
  }

  /** Keeps a record, leaves it out or rejects it, going by its row. */
  public interface RowCheck {
    boolean keeps(InternalRow row) throws Rejection;
  }

  /** With one column for each source. */
  public static ColumnProjection of(
      List<? extends Source> sources,
      StructType declared,
      FolderColumns folders,
      ValueFormat format) {
    return new ColumnProjection(columns(sources), sources, declared, folders, format);
  }

  private static StructType columns(List<? extends Source> sources) {
    return DataTypes.createStructType(
        sources.stream()
            .map(source -> DataTypes.createStructField(source.name(), source.type(), true))
            .toList());
  }

  @Override
  public List<FieldPath> fields() {
    return Stream.concat(decoded().stream(), onlyChecked().stream())
        .map(Source::field)
        .distinct()
        .toList();
  }

  @Override
  public boolean rescues() {
    return sources.stream().anyMatch(ColumnProjection::isRescued);
  }

  static boolean isRescued(Source source) {
    return source.field().keys().equals(List.of(Rescue.COLUMN));
  }

  /** The sources that are fields of the record. */
  List<? extends Source> decoded() {
    return sources.stream()
        .filter(
            source ->
                !isFromFolder(source)
                    && !isRescued(source)
                    && !isOrigin(source.field().keys().get(0)))
        .toList();
  }

  /** The declared columns that are fields of the record. */
  public StructType expected() {
    return Schemas.without(
        declared, name -> folders.has(name) || name.equals(Rescue.COLUMN) || isOrigin(name));
  }

  /** What is rescued must not depend on which columns a query uses, so the others are read too. */
  List<Declared> onlyChecked() {
    Set<Declared> read =
        decoded().stream()
            .filter(source -> source.field().keys().size() == 1)
            .map(source -> new Declared(source.field().lastKey(), source.type()))
            .collect(Collectors.toSet());
    return rescues()
        ? Stream.of(expected().fields())
            .map(Declared::of)
            .filter(column -> !read.contains(column))
            .toList()
        : List.of();
  }

  /** Whether the column of this name is the {@link SourceColumn}. */
  boolean isOrigin(String column) {
    return SourceColumn.is(column, declared);
  }

  /**
   * Whether all the records of a file, or of an archive's member, have the same value in this
   * field.
   */
  public boolean isSameInAFile(FieldPath field) {
    String column = field.keys().get(0);
    return folders.has(column)
        || (isOrigin(column) && List.of("file", "id").contains(field.lastKey()));
  }

  private boolean isFromFolder(Source source) {
    return folders.has(source.field().keys().get(0));
  }

  /** A row with the split's folder columns set, and all others null. */
  public DecodedRow emptyRow(Split split) {
    DecodedRow row = new DecodedRow(schema);
    for (Source source : sources) {
      int column =
          isFromFolder(source) ? ArrayUtils.indexOf(schema.fieldNames(), source.name()) : -1;
      if (column >= 0) {
        LineScanner scanner = new LineScanner();
        ColumnReader reader = source.reader(scanner, ValueFormat.declared(folders.times()));
        folders.read(
            split.path().getParent(), scanner, line -> reader.read(line, row.cell(column)));
      }
    }
    return row;
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    return bind(scanner, emptyRow(split), Redaction.none(), row -> true, rows);
  }

  /**
   * Decodes each record into {@code row}, which comes from {@link #emptyRow}, and checks it. Only
   * {@link Rescue#COLUMN} is redacted.
   */
  public Reader bind(
      LineScanner scanner,
      DecodedRow row,
      Redaction redaction,
      RowCheck check,
      Consumer<InternalRow> rows) {
    return new RowReader(this, scanner, row, redaction, check, rows);
  }
}
