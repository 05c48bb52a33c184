package dev.logsieve.reader.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.InputFile;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Bytes;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Columns whose values are in the {@code name=value} folders of a file's path.
 *
 * <p>A path's values are written as one JSON line, so that they are decoded, and refused, exactly
 * as a record's are.
 *
 * @param times how a folder's times are read. A pattern is for the records' times, so this has
 *     none.
 */
public record FolderColumns(StructType schema, TimeFormat times) implements Serializable {
  public static final FolderColumns NONE = new FolderColumns(new StructType(), TimeFormat.UTC);

  /** Reads DDL, which may be empty. It says what is wrong with an IllegalArgumentException. */
  public static FolderColumns parse(String ddl, ZoneId zone) {
    StructType schema = ddl.isBlank() ? new StructType() : Schemas.parse(ddl);
    for (StructField column : schema.fields()) {
      if (!Schemas.isScalar(column.dataType())) {
        throw new IllegalArgumentException(
            column.name() + " is " + column.dataType().sql() + ", and a folder has a single value");
      }
    }
    return new FolderColumns(schema, new TimeFormat(zone, null));
  }

  /**
   * The values that a folder gives these columns, as text. Two spellings of one value give the
   * same.
   */
  public String describe(Path folder) {
    if (schema.isEmpty()) {
      return "";
    }
    try {
      return known(folder).toString();
    } catch (UserException ofAnotherType) {
      return namedBy(folder).toString();
    }
  }

  public boolean hasIgnoringCase(String name) {
    return Stream.of(schema.fieldNames()).anyMatch(name::equalsIgnoreCase);
  }

  public boolean has(String name) {
    return ArrayUtils.contains(schema.fieldNames(), name);
  }

  /** A record's columns, and then those of these that it does not declare itself. */
  public StructType appendTo(StructType record) {
    StructType all = record;
    for (StructField column : schema.fields()) {
      Optional<StructField> declared =
          Stream.of(record.fields())
              .filter(field -> field.name().equalsIgnoreCase(column.name()))
              .findFirst();
      if (declared.isEmpty()) {
        all = all.add(column);
      } else if (!declared.get().name().equals(column.name())
          || !declared.get().dataType().equals(column.dataType())) {
        throw new IllegalArgumentException(
            column.toDDL()
                + " is in the schema as "
                + declared.get().toDDL()
                + "; make the two agree, or leave it out there");
      }
    }
    return all;
  }

  /** The names that a folder, or any above it, gives a value; each with its values. */
  public static Map<String, Set<String>> namedBy(Path folder) {
    Map<String, Set<String>> named = new TreeMap<>();
    for (String name : StringUtils.split(folder.toUri().getPath(), '/')) {
      int equals = name.indexOf('=');
      if (equals > 0) {
        named
            .computeIfAbsent(
                SparkInternals.unescapeFolderName(name.substring(0, equals)),
                first -> new TreeSet<>())
            .add(SparkInternals.unescapeFolderName(name.substring(equals + 1)));
      }
    }
    return named;
  }

  /** Fails by name on a file for which a column has no value, or one that does not fit. */
  public void check(List<InputFile> files) {
    for (UserException misfit : misfits(files).values()) {
      throw misfit;
    }
  }

  /** The files that {@link #check} would fail on, each with its cause. */
  public Map<Path, UserException> misfits(List<InputFile> files) {
    Set<Path> fitting = new HashSet<>();
    Map<Path, UserException> misfits = new LinkedHashMap<>();
    for (InputFile file : schema.isEmpty() ? List.<InputFile>of() : files) {
      try {
        if (!fitting.contains(file.path().getParent())) {
          check(file);
          fitting.add(file.path().getParent());
        }
      } catch (UserException misfit) {
        misfits.put(file.path(), misfit);
      }
    }
    return misfits;
  }

  private void check(InputFile file) {
    Set<String> named = known(file.path().getParent()).keySet();
    for (String name : schema.fieldNames()) {
      if (!named.contains(name)) {
        throw UserException.data(
            Storage.display(file.path())
                + " is in no folder "
                + name
                + "=VALUE"
                + Messages.suggestionOrStop(name, namedBy(file.path().getParent()).keySet()),
            "Correct the folder columns, or leave that file out of the input.");
      }
    }
  }

  /** The values, in Spark's internal form, of those columns that a folder's path names. */
  public Map<String, Optional<Object>> known(Path folder) {
    LineScanner scanner = new LineScanner();
    Map<String, ValueReader> readers = new TreeMap<>();
    for (StructField column : schema.fields()) {
      readers.put(
          column.name(),
          ValueReader.of(
              scanner.root().child(column.name()),
              column.dataType(),
              scanner,
              ValueFormat.declared(times)));
    }
    readers.keySet().retainAll(namedBy(folder).keySet());
    Map<String, Optional<Object>> values = new TreeMap<>();
    read(
        folder,
        scanner,
        line -> {
          for (Map.Entry<String, ValueReader> reader : readers.entrySet()) {
            Cell value = new Cell(schema.apply(reader.getKey()).dataType());
            reader.getValue().read(line, value);
            values.put(reader.getKey(), Optional.ofNullable(value.get()));
          }
        });
    return values;
  }

  /** Takes what it needs from a line that has been scanned. */
  public interface LineReader {
    void read(byte[] line) throws Rejection;
  }

  /** Scans the line of a folder's values, and has it read. */
  public void read(Path folder, LineScanner scanner, LineReader reader) {
    ObjectNode values = JsonNodeFactory.instance.objectNode();
    namedBy(folder)
        .forEach(
            (name, texts) -> {
              if (has(name) && texts.size() > 1) {
                throw misnamed(folder, "it gives " + name + " several values");
              }
              String text = texts.iterator().next();
              values.put(name, text.equals(SparkInternals.nullFolderValue()) ? null : text);
            });
    byte[] json = (values + "\n").getBytes(UTF_8);
    byte[] line = Arrays.copyOf(json, json.length + Bytes.PADDING);
    try {
      scanner.scan(line, 0);
      reader.read(line);
    } catch (Rejection rejection) {
      throw misnamed(folder, rejection.detail());
    }
  }

  private static UserException misnamed(Path folder, String problem) {
    return UserException.data(
        "The folder "
            + Storage.display(folder)
            + " does not fit the folder columns: "
            + problem
            + ".",
        "Correct the column's type, or leave that folder out of the input.");
  }
}
