package dev.logsieve.generate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.pipeline.output.folder.FolderStaging;
import dev.logsieve.reader.records.Lines;
import java.io.IOException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.SplittableRandom;

/** One day of nested events, in time order. Most fill a few of the fields of {@link EventShape}. */
final class EventGenerator implements Generator {
  private static final long FIRST_SECOND = 1_798_588_800L;
  private static final int ENTITIES = 2_000_000;
  private static final List<String> STATES = List.of("open", "closed", "merged", "draft", "locked");

  @Override
  public Lines file(int number, SplittableRandom random) {
    return (line, progress) -> {
      EventShape.Group kind = kind(random.nextDouble());
      line.append("{\"time\":\"")
          .append(Instant.ofEpochSecond(FIRST_SECOND + (long) (progress * 86_400)));
      line.append("\",\"type\":\"").append(kind.name()).append('"');
      members(line.append(','), EventShape.ENVELOPE, random);
      value(line.append(",\"payload\":{\"").append(kind.name()).append("\":"), kind, 0, random);
      line.append("}}");
    };
  }

  private static EventShape.Group kind(double draw) {
    double rest = draw;
    for (EventShape.Group kind : EventShape.KINDS) {
      rest -= kind.chance();
      if (rest < 0) {
        return kind;
      }
    }
    return EventShape.KINDS.get(0);
  }

  /** A few entities are very active, and most are seen once. */
  private static void members(
      StringBuilder line, List<EventShape.Node> fields, SplittableRandom random) {
    int entity = (int) Math.pow(ENTITIES, random.nextDouble());
    String before = "\"";
    for (EventShape.Node field : fields) {
      if (random.nextDouble() < field.chance()) {
        value(line.append(before).append(field.name()).append("\":"), field, entity, random);
        before = ",\"";
      }
    }
  }

  private static void value(
      StringBuilder line, EventShape.Node field, int entity, SplittableRandom random) {
    if (field instanceof EventShape.Group group) {
      int count = group.repeated() ? (int) (0.8 + 2.5 * Math.pow(random.nextDouble(), 3)) : 1;
      line.append(group.repeated() ? "[" : "");
      for (int index = 0; index < count; index++) {
        members(line.append(index == 0 ? "{" : ",{"), group.fields(), random);
        line.append('}');
      }
      line.append(group.repeated() ? "]" : "");
    } else {
      leaf(line, (EventShape.Leaf) field, entity, random);
    }
  }

  private static void leaf(
      StringBuilder line, EventShape.Leaf leaf, int entity, SplittableRandom random) {
    switch (leaf.value()) {
      case ID -> line.append(10_000_000 + entity * 37L);
      case COUNT -> line.append((int) Math.pow(1000, random.nextDouble()) - 1);
      case FLAG -> line.append(random.nextInt(10) > 0);
      case TIME ->
          line.append('"').append(Instant.ofEpochSecond(FIRST_SECOND - entity * 61L)).append('"');
      case STATE -> line.append('"').append(Vocabulary.favoured(STATES, random)).append('"');
      case NAME ->
          line.append('"')
              .append(
                  Vocabulary.host(entity), 0, Vocabulary.host(entity).length() - ".test".length())
              .append('"');
      case URL ->
          line.append("\"https://api.forge.test/v3/accounts/")
              .append(Vocabulary.host(entity))
              .append('/')
              .append(leaf.name())
              .append("{/other_user}?per_page=100\"");
      case HASH ->
          line.append('"')
              .append(HexFormat.of().toHexDigits(random.nextLong()))
              .append(HexFormat.of().toHexDigits(random.nextLong()))
              .append('"');
      case TEXT -> {
        Vocabulary.words(line.append('"'), 2 + random.nextInt(20), ' ', random);
        line.append(random.nextInt(4) == 0 ? "\\n\\n\\\"é\\\"\"" : "\"");
      }
    }
  }

  @Override
  public void finish(FolderStaging staging, long logBytes) throws IOException {
    staging
        .output()
        .storage()
        .write(staging.sealedFile("schema.ddl"), (EventShape.ddl() + "\n").getBytes(UTF_8));
  }
}
