package dev.logsieve.benchmarks.studies;

import dev.logsieve.reader.error.Messages;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Repeats the lesson of {@link ParserStudy} with a database connection. */
final class ConnectionStudy implements Study {
  private static final int MOST_RECORDS = 1000;
  private static final int BYTES_PER_RECORD = 100_000;

  @Override
  public String name() {
    return "connection";
  }

  @Override
  public String claim() {
    return "Open a JDBC connection for each partition, not for each record.";
  }

  @Override
  public void run(Lab lab) throws IOException {
    int count = (int) Math.min(MOST_RECORDS, lab.bytes(1) / BYTES_PER_RECORD);
    List<Integer> ids = IntStream.rangeClosed(1, count).boxed().toList();
    lab.notes()
        .fact(
            "input",
            Messages.count(count, "record") + ", and PostgreSQL on loopback with a password");
    try (Postgres server = Postgres.start()) {
      String url = server.url();
      try (Connection connection = DriverManager.getConnection(url);
          Statement statement = connection.createStatement()) {
        statement.execute("CREATE TABLE prices (id int PRIMARY KEY, cents bigint)");
        statement.execute(
            "INSERT INTO prices SELECT n, 7 * n FROM generate_series(1, " + count + ") n");
      } catch (SQLException failure) {
        throw new IOException(failure);
      }
      lab.race(
          "One lookup for each record",
          lab.arm(
              "per-record",
              "connects in map",
              engine ->
                  Rdds.sum(
                      engine,
                      engine
                          .context()
                          .parallelize(ids)
                          .map(id -> total(url, List.of(id).iterator())))),
          lab.arm(
              "per-partition",
              "connects in mapPartitions",
              engine ->
                  Rdds.sum(
                      engine,
                      engine
                          .context()
                          .parallelize(ids)
                          .mapPartitions(some -> List.of(total(url, some)).iterator()))));
    }
  }

  /**
   * Uses up the ids before it closes the connection. A lazy iterator would run after that, and must
   * leave the closing to TaskContext.addTaskCompletionListener.
   */
  private static long total(String url, Iterator<Integer> ids) throws SQLException {
    long total = 0;
    try (Connection connection = DriverManager.getConnection(url);
        PreparedStatement lookup =
            connection.prepareStatement("SELECT cents FROM prices WHERE id = ?")) {
      while (ids.hasNext()) {
        lookup.setInt(1, ids.next());
        try (ResultSet found = lookup.executeQuery()) {
          total += found.next() ? found.getLong(1) : 0;
        }
      }
    }
    return total;
  }
}
