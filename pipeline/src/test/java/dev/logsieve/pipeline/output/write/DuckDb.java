package dev.logsieve.pipeline.output.write;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;

/** A Parquet reader that shares no code with Spark's. */
final class DuckDb {
  private DuckDb() {}

  /** The values of a query's one column. */
  static List<String> column(String query) throws SQLException {
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement listing =
            duck.prepareStatement("SELECT list(v::VARCHAR) FROM (" + query + ") t(v)");
        ResultSet list = listing.executeQuery()) {
      list.next();
      return list.getArray(1) == null
          ? List.of()
          : Stream.of((Object[]) list.getArray(1).getArray()).map(String::valueOf).toList();
    }
  }
}
