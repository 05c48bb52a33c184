package dev.logsieve.reader.json;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A node in the tree of fields that one scanner knows. Readers ask for the fields that they want;
 * the scanner fills in where each one's value lies in the current line, and adds the other keys
 * that it meets beside them.
 */
public final class Field {
  private static final Field[] NONE = {};

  private final String path;
  private final String label;

  /**
   * The field that holds this one, and this one's key in it. The root and an element have no key.
   */
  final @Nullable Field parent;

  final @Nullable String key;

  /** A bit for each {@link RescuedJson} whose schema has this field. */
  long declaredBy;

  private Field[] wantedChildren = NONE;
  private @Nullable Field element;

  /** Null for a field whose members nobody wants. */
  @Nullable Members members;

  /** What followed this field's value when it last appeared. */
  final Prediction following = new Prediction();

  boolean wanted;
  boolean seen;
  int start = -1;
  int end;

  /** Set if the scanner saw that the value is a string of ASCII with no escape. */
  boolean isPlain;

  private Field(@Nullable Field parent, @Nullable String key, String path, String label) {
    this.parent = parent;
    this.key = key;
    this.path = path;
    this.label = label;
  }

  static Field member(Field parent, String key) {
    String path = join(parent.path, key);
    return new Field(parent, key, path, path);
  }

  public static Field root() {
    Field root = new Field(null, null, "", "");
    root.members = new Members(root);
    return root;
  }

  /** The path of {@code key} below {@code parent}, as a user would type it. */
  public static String join(String parent, String key) {
    boolean bare = !key.isEmpty() && key.chars().allMatch(Field::isBare);
    String name = bare ? key : "`" + key.replace("`", "``") + "`";
    return parent.isEmpty() ? name : parent + "." + name;
  }

  /** Whether a key may have this character with no backticks around it. */
  public static boolean isBare(int character) {
    return Character.isLetterOrDigit(character) || "_-@$".indexOf(character) >= 0;
  }

  /** Asks for a member of this field. All asking comes before the first line is scanned. */
  public Field child(String key) {
    Field child = members().declare(key);
    child.wanted = true;
    if (!Arrays.asList(wantedChildren).contains(child)) {
      wantedChildren = Arrays.copyOf(wantedChildren, wantedChildren.length + 1);
      wantedChildren[wantedChildren.length - 1] = child;
    }
    return child;
  }

  /**
   * Returns the member of this name, if a reader asked for it. From now on only {@link
   * LineScanner#attach} gives it a value.
   */
  public @Nullable Field detachChild(String key) {
    members().outside =
        Stream.of(wantedChildren).filter(child -> key.equals(child.key)).findFirst().orElse(null);
    return members().outside;
  }

  /**
   * Whether a member of this name is read, or differs from one that is read only in letter case.
   */
  public boolean mayWant(String key) {
    return members == null || members.wantsAll || members.isNearWanted(key);
  }

  Members members() {
    if (members == null) {
      members = new Members(this);
    }
    return members;
  }

  public Field descendant(List<String> keys) {
    Field field = this;
    for (String key : keys) {
      field = field.child(key);
    }
    return field;
  }

  /** Stands for each element of this array or map in turn; see {@link LineScanner#place}. */
  public Field element() {
    if (element == null) {
      element = new Field(this, null, path, label + "[]");
    }
    return element;
  }

  public String path() {
    return path;
  }

  /** The path for a message, in which an element is told from its container. */
  public String label() {
    return label;
  }

  public boolean isPresent() {
    return start >= 0;
  }

  /** Where the value starts in the current line, at its quote or bracket if it has one. */
  public int start() {
    return start;
  }

  public int end() {
    return end;
  }

  void moveChildren(int distance) {
    for (Field child : wantedChildren) {
      if (child.start >= 0) {
        child.start += distance;
        child.end += distance;
        child.moveChildren(distance);
      }
    }
  }

  /** Forgets where its members lay. Below one that was absent, there is nothing to forget. */
  void clearChildren() {
    for (Field child : wantedChildren) {
      if (child.members != null && child.start >= 0) {
        child.clearChildren();
      }
      child.start = -1;
    }
  }

  /**
   * Forgets where all members lay, after a malformed line that may have ended inside any of them.
   */
  void clearAll() {
    for (Field child : wantedChildren) {
      child.start = -1;
      child.clearAll();
    }
  }

  /** The paths that readers asked for, parents first. */
  public List<String> wantedPaths() {
    List<String> paths = new ArrayList<>();
    for (Field child : wantedChildren) {
      paths.add(child.path);
      paths.addAll(child.wantedPaths());
    }
    if (element != null) {
      paths.addAll(element.wantedPaths());
    }
    return paths;
  }

  /** The paths that appeared in a well-formed line: wanted ones, and their siblings. */
  public List<String> seenPaths() {
    List<String> paths = new ArrayList<>();
    for (Field child : members == null ? List.<Field>of() : members.all()) {
      if (child.seen) {
        paths.add(child.path);
        paths.addAll(child.seenPaths());
      }
    }
    if (element != null) {
      paths.addAll(element.seenPaths());
    }
    return paths;
  }
}
