package dev.logsieve.pipeline.output.write;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.LocalSpark;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;

/** The writers of csv, jsonl and text against Spark's own, byte for byte. */
class TextFormatTest extends LocalSpark {
  private static final List<String> PIECES =
      List.of(
          "a",
          "plain text",
          ",",
          "\"",
          "\\",
          "\n",
          "\r",
          "\t",
          " ",
          "#",
          "=",
          "+",
          "-",
          "@",
          "'",
          "\0",
          "\u001f",
          "\u007f",
          "/",
          "é",
          "数",
          "🌞",
          "\u2028");

  private final Engine session = ENGINE.session(Map.of());

  private Dataset<Row> table() {
    Random random = new Random(5);
    List<String> texts =
        Stream.generate(
                () ->
                    random
                        .ints(random.nextInt(5), 0, PIECES.size())
                        .mapToObj(PIECES::get)
                        .collect(joining()))
            .limit(4000)
            .toList();
    return session
        .spark()
        .createDataset(texts, Encoders.STRING())
        .coalesce(1)
        .selectExpr("value", "monotonically_increasing_id() AS id")
        .selectExpr(
            "if(id % 9 = 0, null, value) AS `#first, \"odd\"`",
            "concat(value, if(id % 50 = 0, string(X'ff'), '')) AS `=text`",
            "if(id % 7 = 0, null, hash(id)) AS small",
            "xxhash64(id) AS large",
            "id % 2 = 0 AS flag",
            "float(hash(id) / 7) AS single",
            "element_at(array(double('NaN'), double('-Infinity'), -0.0D, 1e7, 1e-4, hash(id) /"
                + " 1000, hash(id) / 7), int(id % 7) + 1) AS wide",
            "abs(xxhash64(id)) % bigint(pow(10, id % 15)) / pow(10, id % 8) AS few_decimals",
            "CAST(hash(id) / 100 AS DECIMAL(24, 3)) AS exact",
            "date_from_unix_date(hash(id) % 4000000) AS day",
            "timestamp_micros(xxhash64(id) DIV if(id % 2 = 0, 30, 5000)) AS time");
  }

  private void assertSameAsSpark(Dataset<Row> rows, OutputFormat format) throws IOException {
    Result result = new Result(rows, format, List.of());
    String name = UUID.randomUUID().toString();
    assertThat(ResultWriter.write(session, result, Storage.of(folder.resolve(name))).writer())
        .isEqualTo("logsieve");
    ResultWriter.writePlainly(result, Storage.of(folder.resolve(name + "-spark")));
    List<Path> own = files(name, "part-");
    Path sparks = files(name + "-spark", "part-").get(0);
    assertThat(own)
        .singleElement()
        .asString()
        .endsWith("." + FilenameUtils.getExtension(sparks.toString()));
    List<String> lines = List.of(Files.readString(own.get(0), ISO_8859_1).split("\n", -1));
    List<String> expected = List.of(Files.readString(sparks, ISO_8859_1).split("\n", -1));
    for (int line = 0; line < Math.min(lines.size(), expected.size()); line++) {
      assertThat(lines.get(line)).isEqualTo(expected.get(line));
    }
    assertThat(lines.size()).isEqualTo(expected.size());
  }

  @Test
  void csv() throws IOException {
    assertSameAsSpark(table(), OutputFormat.CSV);
    assertSameAsSpark(table().select("small"), OutputFormat.CSV);
    assertSameAsSpark(table().where("large = 0"), OutputFormat.CSV);
  }

  /** Spark's writer quotes every cell of such a file, so the two are compared as they are read. */
  @Test
  void csvWithOneColumnOfTextHasNoBlankLine() throws IOException {
    Result result =
        new Result(
            session.spark().sql("SELECT * FROM VALUES (' '), (''), (NULL), ('a') AS t(s)"),
            OutputFormat.CSV,
            List.of());
    ResultWriter.write(session, result, Storage.of(folder.resolve("own")));
    ResultWriter.writePlainly(result, Storage.of(folder.resolve("spark")));
    for (String writer : List.of("own", "spark")) {
      assertThat(
              session
                  .spark()
                  .read()
                  .option("header", true)
                  .csv(folder + "/" + writer)
                  .collectAsList())
          .as(writer)
          .extracting(row -> row.getString(0))
          .containsExactlyInAnyOrder(" ", null, null, "a");
    }
  }

  @Test
  void jsonl() throws IOException {
    assertSameAsSpark(
        table()
            .selectExpr(
                "*",
                "if(flag, named_struct('a b', array(small, null), 'm', map(`=text`, array(time))),"
                    + " null) AS nested",
                "slice(array(day), 1, 0) AS none"),
        OutputFormat.JSONL);
  }

  @Test
  void text() throws IOException {
    assertSameAsSpark(table().select("=text"), OutputFormat.TEXT);
    assertSameAsSpark(
        table().selectExpr("if(flag, binary(`=text`), null) AS bytes"), OutputFormat.TEXT);
  }
}
