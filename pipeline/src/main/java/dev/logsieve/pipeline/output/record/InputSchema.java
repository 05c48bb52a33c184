package dev.logsieve.pipeline.output.record;

import dev.logsieve.reader.rows.Schemas;
import java.util.Map;
import org.apache.spark.sql.types.StructType;

/**
 * What {@code --schema auto} has found of an input.
 *
 * @param typed the fields that have had a value, and so keep their type
 * @param withNulls those, and the fields that have only been null, as STRING
 */
public record InputSchema(StructType typed, StructType withNulls) {
  public static final InputSchema NONE = new InputSchema(new StructType(), new StructType());

  private static final String TYPED = "logsieve.input-schema";
  private static final String WITH_NULLS = "logsieve.input-schema-with-nulls";

  /** Reads it from the properties of a table. */
  public static InputSchema in(Map<String, String> properties) {
    StructType typed = parse(properties.getOrDefault(TYPED, ""));
    return new InputSchema(
        typed, Schemas.union(typed, parse(properties.getOrDefault(WITH_NULLS, ""))));
  }

  private static StructType parse(String ddl) {
    return ddl.isEmpty() ? new StructType() : Schemas.parse(ddl);
  }

  /** As the properties of a table. */
  public Map<String, String> properties() {
    return Map.of(
        TYPED,
        Schemas.ddl(typed),
        WITH_NULLS,
        withNulls.equals(typed) ? "" : Schemas.ddl(withNulls));
  }
}
