package dev.logsieve.reader.records;

import dev.logsieve.reader.error.Values;
import dev.logsieve.reader.files.Content;
import dev.logsieve.reader.files.LineLimit;
import java.io.Serializable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * All that the user says about how bytes become records.
 *
 * @param textField the field that takes a line of plain text, or null if such a line is a reject
 * @param isSampled whether the schema is a sample's, which has all of the envelope
 * @param formOption the name by which the user sets the form
 * @param textOption the same for the text field
 */
public record RecordFormat(
    RecordForm form,
    @Nullable String textField,
    LineLimit maxLine,
    boolean isSampled,
    String formOption,
    String textOption)
    implements Serializable {
  /** The field that has what lies around a record. */
  public static final String ENVELOPE = "_envelope";

  /** For a schema that the user declared. */
  public RecordFormat(
      RecordForm form,
      @Nullable String textField,
      LineLimit maxLine,
      String formOption,
      String textOption) {
    this(form, textField, maxLine, false, formOption, textOption);
  }

  public static String checkTextField(String name) {
    if (name.isBlank() || name.equals(ENVELOPE)) {
      throw Values.wrong(name, "the name of a field, such as message");
    }
    return name;
  }

  /**
   * The type of {@link #ENVELOPE} for SQL over a schema that does not declare it. It is empty if
   * the form has none.
   */
  public Optional<String> usualEnvelopeDdl() {
    if (!(form instanceof RecordForm.Named named)) {
      return Optional.of("MAP<STRING, STRING>").filter(ddl -> form.hasEnvelope());
    }
    return switch (named) {
      case LINES -> Optional.empty();
      case DOCKER ->
          Optional.of("STRUCT<time: TIMESTAMP, stream: STRING, attrs: MAP<STRING, STRING>>");
      case CRI -> Optional.of("STRUCT<time: TIMESTAMP, stream: STRING>");
      case PREFIXED -> Optional.of("STRUCT<prefix: STRING>");
    };
  }

  public RecordFormat with(RecordForm other) {
    return new RecordFormat(other, textField, maxLine, isSampled, formOption, textOption);
  }

  public RecordFormat sampled() {
    return new RecordFormat(form, textField, maxLine, true, formOption, textOption);
  }

  Framing frame(Content content, JsonRecord record) {
    record.envelope().open(form, isSampled);
    if (form instanceof RecordForm.JsonPath path) {
      return new Documents(content, path, record);
    }
    return switch ((RecordForm.Named) form) {
      case LINES -> new JsonLines(content, record);
      case PREFIXED -> new PrefixedLines(content, record);
      case DOCKER -> new ContainerLog(content, DockerLine::new, record);
      case CRI -> new ContainerLog(content, CriLine::new, record);
    };
  }
}
