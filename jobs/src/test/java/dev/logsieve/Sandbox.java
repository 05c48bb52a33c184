package dev.logsieve;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.logsieve.cli.Cli;
import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.output.record.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.io.TempDir;

/** A scratch folder, and the command line run in this JVM on one shared Spark. */
public class Sandbox {
  protected static final String ANY = "--max-rejected=100%";
  protected static final Engine ENGINE =
      Engine.start(Map.of("spark.master", "local[2]"), List.of(), new Abort());

  @TempDir protected Path folder;

  /** A test sets this to have the summary of a terminal. */
  protected int previewRows;

  /** What a command printed, and how it ended. */
  public record Ran(int status, String out, String err) {
    public Ran succeeded() {
      assertThat(status).as(err).isZero();
      assertThat(err).isEmpty();
      return this;
    }

    public void failed(int expected, String... words) {
      assertThat(status).as(out + err).isEqualTo(expected);
      assertThat(err).contains(words).doesNotContain("\tat ");
    }
  }

  /** Arguments added to every job. */
  protected List<String> jobArguments() {
    return List.of();
  }

  /** In an argument, ~ stands for the scratch folder. */
  protected Ran run(String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Console console =
        Console.of(
            new PrintStream(out, true, UTF_8),
            new PrintStream(err, true, UTF_8),
            null,
            previewRows);
    String[] resolved =
        Stream.of(arguments)
            .map(argument -> argument.replace("~", folder.toString()))
            .toArray(String[]::new);
    int status =
        Cli.run(console, new Abort(), resolved).map(failure -> failure.status().code()).orElse(0);
    return new Ran(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Runs a command with those of the defaults whose flag is not among {@code more}. */
  protected Ran job(String command, List<String> defaults, String... more) {
    List<String> arguments = new ArrayList<>(List.of(command.split(" ", -1)));
    for (String preset : defaults) {
      if (Stream.of(more)
          .noneMatch(given -> given.startsWith(StringUtils.substringBefore(preset, "=") + "="))) {
        arguments.add(preset);
      }
    }
    arguments.addAll(jobArguments());
    arguments.addAll(List.of(more));
    return run(arguments.toArray(String[]::new));
  }

  protected Ran intersect(String... more) {
    return job(
        "intersect",
        List.of("--input=~/in", "--list=~/list", "--output=~/out", "--overwrite"),
        more);
  }

  protected Ran typed(String command, String schema, String... more) {
    return job(
        command,
        List.of(
            "--input=~/in",
            "--schema=" + schema,
            "--output=~/out",
            "--format=jsonl",
            "--overwrite"),
        more);
  }

  protected void write(String name, byte[] content) throws IOException {
    Files.createDirectories(folder.resolve(name).getParent());
    Files.write(folder.resolve(name), content);
  }

  protected void write(String name, String content) throws IOException {
    write(name, content.getBytes(UTF_8));
  }

  /** Writes JSON lines that are typed with single quotes. */
  protected void writeJson(String name, String... lines) throws IOException {
    write(name, json(String.join("\n", lines)) + "\n");
  }

  protected static String json(String singleQuoted) {
    return singleQuoted.replace('\'', '"');
  }

  protected static String url(Object name) {
    return "https://site.test/" + name;
  }

  protected static String pages(Object... names) {
    return Stream.of(names).map(name -> json("{'url':'" + url(name) + "'}\n")).collect(joining());
  }

  protected static String listOf(Object... names) {
    return Stream.of(names).map(name -> "page\t" + url(name) + "\n").collect(joining());
  }

  protected List<Path> files(String output, String prefix) throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve(output))) {
      return all.filter(
              file -> Files.isRegularFile(file) && file.getFileName().toString().startsWith(prefix))
          .sorted()
          .toList();
    }
  }

  protected List<String> lines(String output) throws IOException {
    assertThat(folder.resolve(output).resolve("_SUCCESS")).exists();
    List<String> lines = new ArrayList<>();
    for (Path part : files(output, "part-")) {
      lines.addAll(List.of(StringUtils.split(Files.readString(part), '\n')));
    }
    return lines;
  }

  protected void assertKeys(Object... names) throws IOException {
    assertThat(lines("out"))
        .containsExactlyInAnyOrderElementsOf(Stream.of(names).map(Sandbox::url).toList());
  }

  /** Compares jsonl rows with some that are typed with single quotes. */
  protected void assertRows(String... rows) throws IOException {
    assertThat(lines("out"))
        .containsExactlyInAnyOrderElementsOf(Stream.of(rows).map(Sandbox::json).toList());
  }

  protected JsonNode read(String file) throws IOException {
    return Json.parse(Files.readAllBytes(folder.resolve(file)));
  }

  /** Lines, accepted, rejected and blank. */
  protected List<Integer> counts(String output) throws IOException {
    JsonNode input = read(output + "/_run.json").get("input");
    return Stream.of("lines", "accepted", "rejected", "blank")
        .map(name -> input.get(name).asInt())
        .toList();
  }

  /** One field of every reject, in file order. */
  protected List<String> rejects(String field) throws IOException {
    List<String> values = new ArrayList<>();
    for (Path file : files("out/_rejected", "")) {
      for (String line : Files.readAllLines(file)) {
        values.add(Json.parse(line.getBytes(UTF_8)).path(field).asText());
      }
    }
    return values;
  }

  /** The first column of a query's rows. */
  protected static List<String> duckDb(String query) throws SQLException {
    List<String> rows = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = duck.createStatement();
        ResultSet found = statement.executeQuery(query)) {
      while (found.next()) {
        rows.add(found.getString(1));
      }
    }
    return rows;
  }

  protected static byte[] gzip(String text) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream stream = new GZIPOutputStream(packed)) {
      stream.write(text.getBytes(UTF_8));
    }
    return packed.toByteArray();
  }
}
