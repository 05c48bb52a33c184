package dev.logsieve.pipeline.job;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** The queries of one .sql resource. Each starts at a line {@code -- name: NAME}. */
public final class SqlText {
  private static final Pattern QUERY =
      Pattern.compile("(?ms)^-- name: (\\S+)$(.*?)(?=^-- name: |\\z)");

  private SqlText() {}

  /** A query from the resource that lies beside {@code owner}. */
  public static String load(Class<?> owner, String resource, String name) {
    try {
      String text = IOUtils.toString(requireNonNull(owner.getResource(resource), resource), UTF_8);
      return QUERY
          .matcher(text)
          .results()
          .filter(query -> query.group(1).equals(name))
          .map(query -> query.group(2))
          .findFirst()
          .orElseThrow();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
