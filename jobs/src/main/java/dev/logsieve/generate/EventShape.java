package dev.logsieve.generate;

import static java.util.stream.Collectors.joining;

import dev.logsieve.reader.error.Messages;
import java.util.ArrayList;
import java.util.List;

/**
 * The fields of {@link EventGenerator}'s lines, as a code host's event log has them: 14 kinds that
 * share an envelope, with 650 leaves in all, to a depth of 6.
 */
final class EventShape {
  /** What a leaf holds. */
  enum Value {
    ID("BIGINT"),
    COUNT("INT"),
    FLAG("BOOLEAN"),
    TIME("TIMESTAMP"),
    STATE("STRING"),
    NAME("STRING"),
    URL("STRING"),
    HASH("STRING"),
    TEXT("STRING");

    private final String type;

    Value(String type) {
      this.type = type;
    }
  }

  /** A field. {@code chance} is that of its being there. */
  sealed interface Node {
    String name();

    double chance();

    String ddl();
  }

  record Leaf(String name, double chance, Value value) implements Node {
    @Override
    public String ddl() {
      return value.type;
    }
  }

  /** An object about one entity, such as a user, or an array of up to three of them. */
  record Group(String name, double chance, boolean repeated, List<Node> fields) implements Node {
    @Override
    public String ddl() {
      String struct = "STRUCT<" + columns(fields, ": ") + ">";
      return repeated ? "ARRAY<" + struct + ">" : struct;
    }
  }

  /** Each kind's payload, and its share of the lines as its chance. */
  static final List<Group> KINDS = kinds();

  static final List<Node> ENVELOPE =
      List.of(
          new Leaf("id", 1, Value.HASH),
          new Leaf("public", 1, Value.FLAG),
          entity("actor", 1, 6),
          entity("repo", 1, 3),
          entity("org", 0.3, 5));

  private EventShape() {}

  static String ddl() {
    return "time TIMESTAMP, type STRING, "
        + columns(ENVELOPE, " ")
        + ", payload STRUCT<"
        + columns(KINDS, ": ")
        + ">";
  }

  private static String columns(List<? extends Node> fields, String between) {
    return fields.stream()
        .map(field -> field.name() + between + field.ddl())
        .collect(joining(", "));
  }

  private static List<Group> kinds() {
    Group user = entity("user", 1, 8);
    Group repo = entity("repo", 1, 22, entity("owner", 1, 8), entity("license", 0.6, 4));
    Group labels = array("labels", 5);
    Group issue =
        entity(
            "issue",
            1,
            24,
            user,
            labels,
            entity("milestone", 0.2, 8, user),
            entity("reactions", 1, 9));
    Group pull =
        entity(
            "pull_request",
            1,
            26,
            user,
            entity("head", 1, 3, repo),
            entity("base", 1, 3, repo),
            labels);
    Group comment = entity("comment", 1, 10, user, entity("reactions", 1, 9));
    return List.of(
        entity("push", 0.5, 7, array("commits", 4, entity("author", 1, 2))),
        entity("create", 0.12, 12),
        entity("watch", 0.08, 3),
        entity("remove", 0.04, 4),
        entity("pull", 0.07, 2, pull),
        entity("review", 0.03, 11, pull),
        entity("issue_comment", 0.05, 1, issue, comment),
        entity("issues", 0.03, 1, issue),
        entity("fork", 0.03, 1, repo),
        entity("release", 0.01, 16, user, array("assets", 10, user)),
        entity("commit_comment", 0.01, 1, comment, repo),
        entity("member", 0.01, 2, user, repo),
        entity("wiki", 0.01, 1, array("pages", 6)),
        entity("publish", 0.01, 18));
  }

  /** An object whose leaves take their kinds in turn, the later ones not always there. */
  private static Group entity(String name, double chance, int leaves, Group... inner) {
    List<Value> values =
        List.of(
            Value.ID,
            Value.NAME,
            Value.URL,
            Value.STATE,
            Value.URL,
            Value.FLAG,
            Value.HASH,
            Value.COUNT,
            Value.TIME,
            Value.TEXT,
            Value.COUNT,
            Value.URL);
    List<Node> fields = new ArrayList<>();
    for (int index = 0; index < leaves; index++) {
      Value value = values.get(index % values.size());
      fields.add(new Leaf(Messages.label(value) + "_" + index, index < 8 ? 1 : 0.85, value));
    }
    fields.addAll(List.of(inner));
    return new Group(name, chance, false, List.copyOf(fields));
  }

  private static Group array(String name, int leaves, Group... inner) {
    return new Group(name, 1, true, entity(name, 1, leaves, inner).fields());
  }
}
