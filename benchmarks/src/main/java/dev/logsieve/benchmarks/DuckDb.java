package dev.logsieve.benchmarks;

import static java.util.stream.Collectors.joining;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;

/** DuckDB through its JDBC driver: as a peer in a process of its own, and as the judge of rows. */
public final class DuckDb {
  private DuckDb() {}

  /** Runs one statement. */
  public static void main(String[] arguments) throws SQLException {
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement()) {
      // logsieve does not keep the order of the rows either.
      statement.execute("SET preserve_insertion_order = false");
      statement.execute(arguments[0]);
    }
  }

  static String quote(String text) {
    return "'" + text.replace("'", "''") + "'";
  }

  /** Every cell of a query's result, row after row. */
  static List<Object> cells(String query) throws SQLException {
    List<Object> cells = new ArrayList<>();
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        for (int column = 1; column <= rows.getMetaData().getColumnCount(); column++) {
          cells.add(rows.getObject(column));
        }
      }
    }
    return cells;
  }

  /** Throws unless the cells are equal, floating-point ones to 1e-9. */
  static void checkEqual(String what, List<Object> expected, List<Object> actual) {
    boolean equal = expected.size() == actual.size();
    for (int index = 0; equal && index < expected.size(); index++) {
      if (expected.get(index) instanceof Double one && actual.get(index) instanceof Double other) {
        equal = Math.abs(one - other) <= 1e-9 * Math.abs(one);
      } else {
        equal = Objects.equals(expected.get(index), actual.get(index));
      }
    }
    if (!equal) {
      throw new IllegalStateException(what + " gave different rows");
    }
  }

  /**
   * A schema as read_json takes it. A time has no zone, as that is DuckDB's quick way with times.
   */
  static String columns(String ddl) {
    return Stream.of(StructType.fromDDL(ddl).fields())
        .map(field -> quote(field.name()) + ": '" + type(field.dataType()) + "'")
        .collect(joining(", ", "{", "}"));
  }

  /** The list of a crawl. */
  static String list(Path data) {
    return "read_csv("
        + quote(data + "/list.tsv")
        + ", delim = '\t', header = false, columns = {name: 'VARCHAR', url: 'VARCHAR'})";
  }

  private static String type(DataType type) {
    return type instanceof StructType struct
        ? Stream.of(struct.fields())
            .map(field -> '"' + field.name() + "\" " + type(field.dataType()))
            .collect(joining(", ", "STRUCT(", ")"))
        : type instanceof ArrayType array ? type(array.elementType()) + "[]" : type.sql();
  }
}
