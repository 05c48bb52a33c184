package dev.logsieve.pipeline.scan;

import static java.util.stream.Collectors.joining;

import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.LineLimit;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.json.Field;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.SchemaProposal;
import java.io.IOException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;

/** The settings under {@code input}, which every job shares. */
public record InputSettings(
    List<String> paths,
    RejectLimit rejectLimit,
    boolean allowEmpty,
    LineLimit maxLine,
    Optional<Long> splitSize,
    TimeFormat times) {

  public static InputSettings read(Settings settings) {
    return new InputSettings(
        settings.required("input.path", "--input"),
        settings.parse("input.max-rejected", RejectLimit::parse).orElse(new RejectLimit.Count(0)),
        settings.isOn("input.allow-empty"),
        settings
            .parse("input.max-line", text -> LineLimit.parse(text, "input.max-line"))
            .orElse(new LineLimit(16, "")),
        settings.parse("input.split-size", text -> Values.size(text, 16, 1L << 40)),
        new TimeFormat(
            settings.parse("input.time-zone", InputSettings::zone).orElse(ZoneOffset.UTC),
            settings.parse("input.timestamp-format", TimeFormat::checkPattern).orElse(null)));
  }

  /** The settings that shape the result of a job with typed fields, by key. */
  public static Map<String, String> typing(StructType schema, TimeFormat times) {
    // Spark's own DDL differs between its versions.
    String columns =
        Stream.of(schema.fields())
            .map(field -> Field.join("", field.name()) + " " + field.dataType().catalogString())
            .collect(joining(", "));
    return new TreeMap<>(
        Map.of(
            "input.schema", columns,
            "input.time-zone", times.zone().normalized().getId(),
            "input.timestamp-format", Objects.toString(times.pattern(), "")));
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text.strip());
    } catch (DateTimeException unknown) {
      throw Values.wrong(
          text,
          "a time zone" + Messages.suggestion(text, new TreeSet<>(ZoneId.getAvailableZoneIds())));
    }
  }

  public String proposeSchema(Storage storage) throws IOException {
    return SchemaProposal.of(storage, FileListing.of(storage, paths, "--input"), times, maxLine);
  }
}
