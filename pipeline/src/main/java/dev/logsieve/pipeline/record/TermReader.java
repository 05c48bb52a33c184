package dev.logsieve.pipeline.record;

import dev.logsieve.pipeline.expression.Term;
import dev.logsieve.pipeline.json.Field;
import dev.logsieve.pipeline.json.LineScanner;
import dev.logsieve.pipeline.json.Rejection;
import dev.logsieve.pipeline.json.Slice;
import dev.logsieve.pipeline.json.TimeFormat;
import dev.logsieve.pipeline.scan.TextViews;
import dev.logsieve.pipeline.url.UrlParts;
import java.util.List;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Works out one term from the current line. */
final class TermReader {
  private final Term.Kind kind;

  /** The objects on the way to a nested field, which must be objects or null. */
  private final ContainerReader[] parents;

  private final ValueReader value;
  private final TimeBuckets buckets;
  private final UrlParts url = new UrlParts();

  TermReader(Term term, LineScanner scanner, TimeFormat times) {
    List<String> keys = term.field().keys();
    kind = term.kind();
    parents = new ContainerReader[keys.size() - 1];
    for (int index = 0; index < parents.length; index++) {
      Field parent = scanner.root().descendant(keys.subList(0, index + 1));
      parents[index] = new ContainerReader(parent, new StructType(), scanner, times);
    }
    value = ValueReader.of(scanner.root().descendant(keys), term.fieldType(), scanner, times);
    buckets = new TimeBuckets(kind, times.zone());
  }

  @Nullable Object read(byte[] bytes) throws Rejection {
    for (ContainerReader parent : parents) {
      if (!parent.holdsContainer(bytes)) {
        return null;
      }
    }
    if (kind == Term.Kind.VALUE) {
      return value.read(bytes);
    }
    if (value instanceof ValueReader.Text text) {
      Slice whole = text.slice(bytes);
      Slice part = whole == null ? null : part(whole.trim());
      return part == null ? null : TextViews.of(part);
    }
    Object time = value.read(bytes);
    return time == null ? null : buckets.of(time);
  }

  private @Nullable Slice part(Slice whole) {
    return kind == Term.Kind.HOST ? url.host(whole) : url.path(whole);
  }
}
