package dev.logsieve.query;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.pipeline.spark.Plans;
import dev.logsieve.reader.rows.Schemas;
import dev.logsieve.reader.scan.ScanTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/**
 * Finds the fields that a query needs, by planning it over a table with no data.
 *
 * <p>Spark would prune each scan of a self-join by itself, and so give each its own rejects.
 * Instead, every scan reads what any of them needs, and the rest of the schema is filled with
 * nulls.
 */
final class NeededColumns {
  private NeededColumns() {}

  /**
   * What a query reads.
   *
   * @param columns the declared schema, less the columns and the fields of structs that it does
   *     without
   * @param once whether it is sure to read them only once
   */
  record Reading(StructType columns, boolean once) {}

  static Reading of(SparkSession spark, StructType declared, UnaryOperator<Dataset<Row>> query) {
    List<StructType> scans = new ArrayList<>();
    Dataset<Row> rows = query.apply(ScanTable.load(spark, new Probe(declared, scans)));
    // This also has the optimizer tell each scan which columns it needs.
    boolean sorted = Plans.hasGlobalSort(rows);
    return new Reading(union(declared, scans), scans.size() <= 1 && !sorted);
  }

  private static StructType union(StructType declared, List<StructType> parts) {
    StructType union = new StructType();
    for (StructField field : declared.fields()) {
      List<DataType> wanted =
          parts.stream()
              .filter(part -> has(part, field))
              .map(part -> part.apply(field.name()).dataType())
              .toList();
      if (!wanted.isEmpty()) {
        union =
            union.add(
                field.name(),
                field.dataType() instanceof StructType struct
                    ? union(struct, wanted.stream().map(StructType.class::cast).toList())
                    : field.dataType());
      }
    }
    return union;
  }

  private static boolean has(StructType struct, StructField field) {
    return ArrayUtils.contains(struct.fieldNames(), field.name());
  }

  /** Rows of the needed columns, with every name that the query may mention and then not use. */
  static Dataset<Row> widen(Dataset<Row> needed, StructType declared) {
    return needed.select(
        Stream.of(declared.fields())
            .map(
                field ->
                    widen(needed.schema(), field, name -> col(Schemas.quote(name)))
                        .as(field.name()))
            .toArray(Column[]::new));
  }

  private static Column widen(
      StructType parent, StructField field, Function<String, Column> values) {
    if (!has(parent, field)) {
      return lit(null).cast(field.dataType());
    }
    Column value = values.apply(field.name());
    if (!(parent.apply(field.name()).dataType() instanceof StructType read)
        || read.equals(field.dataType())) {
      return value;
    }
    // UNION and a list of column names go by position, so the fields keep their declared order.
    Column[] children =
        Stream.of(((StructType) field.dataType()).fields())
            .map(child -> widen(read, child, value::getField).as(child.name()))
            .toArray(Column[]::new);
    return functions.when(value.isNotNull(), functions.struct(children));
  }

  /** A table that notes what each scan of it is asked for. */
  private record Probe(StructType declared, List<StructType> scans) implements SupportsRead {
    @Override
    public String name() {
      return "logs";
    }

    @Override
    @SuppressWarnings("deprecation") // Its successor does not replace it in Spark 3.5.
    public StructType schema() {
      return declared;
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ);
    }

    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
      return new SupportsPushDownRequiredColumns() {
        private StructType read = declared;

        @Override
        public void pruneColumns(StructType required) {
          read = required;
        }

        @Override
        public org.apache.spark.sql.connector.read.Scan build() {
          scans.add(read);
          return () -> read;
        }
      };
    }
  }
}
