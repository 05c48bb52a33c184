package dev.logsieve.reader.spark;

import java.nio.ByteBuffer;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.rdd.InputFileBlockHolder;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.CatalystTypeConverters;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogUtils;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.catalyst.util.ArrayBasedMapData;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageUtils;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/**
 * Every call that the reader makes into classes which Spark does not promise to keep. Spark's own
 * sources make the same calls, and the integration tests make them on both Spark lines.
 */
public final class SparkInternals {
  private SparkInternals() {}

  /** Makes input_file_name() and its two siblings work. A V2 source has no public way. */
  public static void setInputFile(String uri, long start, long length) {
    InputFileBlockHolder.set(uri, start, length);
  }

  /** A copy of Hadoop's settings with the session's own, where users often put credentials. */
  public static Configuration hadoopSettings(SparkSession spark) {
    return spark.sessionState().newHadoopConf();
  }

  /** The session's time zone, in any spelling that Spark accepts. */
  public static ZoneId sessionZone(SparkSession spark) {
    return DateTimeUtils.getZoneId(spark.conf().get("spark.sql.session.timeZone"));
  }

  /**
   * A filter of the older data source API, in the form of the newer one. It is empty if a constant
   * does not survive that: an array, a struct, or text that is not UTF-8.
   */
  public static Optional<Predicate> toPredicate(Filter filter) {
    try {
      return filter.toString().indexOf('\ufffd') < 0
          ? Optional.of(filter.toV2())
          : Optional.empty();
    } catch (Exception nestedConstant) {
      return Optional.empty();
    }
  }

  /** A missing field is null, whatever a schema says. Spark's JSON reader does the same. */
  public static StructType nullable(StructType schema) {
    return schema.asNullable();
  }

  /** Copies a row into Java's own types: String, Instant, LocalDate, BigDecimal and so on. */
  public static org.apache.spark.api.java.function.Function<InternalRow, Row> toRow(
      StructType schema) {
    scala.Function1<Object, Object> converter =
        CatalystTypeConverters.createToScalaConverter(schema);
    return row -> (Row) converter.apply(row);
  }

  /** The Hive-style folder that Spark's writers make for a value. */
  public static String folderName(String column, String value) {
    return ExternalCatalogUtils.getPartitionPathString(column, value);
  }

  public static String unescapeFolderName(String name) {
    return ExternalCatalogUtils.unescapePathName(name);
  }

  /** What stands for null in a folder's name. */
  public static String nullFolderValue() {
    return ExternalCatalogUtils.DEFAULT_PARTITION_NAME();
  }

  /** Left to the collector, the maps of a large input would use up the process's allowance. */
  public static void unmap(ByteBuffer mapped) {
    StorageUtils.dispose(mapped);
  }

  /** Copies text into an array. For a short one in an array, Spark's own way is much slower. */
  public static void copy(UTF8String text, byte[] target, int offset) {
    if (text.getBaseObject() instanceof byte[] source) {
      System.arraycopy(
          source,
          (int) (text.getBaseOffset() - Platform.BYTE_ARRAY_OFFSET),
          target,
          offset,
          text.numBytes());
    } else {
      text.writeToMemory(target, Platform.BYTE_ARRAY_OFFSET + (long) offset);
    }
  }

  /** Copies a value of one of Java's own types into Spark's internal form. */
  public static Object toInternal(Object value) {
    return CatalystTypeConverters.convertToCatalyst(value);
  }

  /** This method and the next three take values in Spark's internal form, and keep the arrays. */
  public static InternalRow row(@Nullable Object... values) {
    return new GenericInternalRow(values);
  }

  public static ArrayData array(Object[] elements) {
    return new GenericArrayData(elements);
  }

  public static MapData map(Object[] keys, Object[] values) {
    return new ArrayBasedMapData(array(keys), array(values));
  }

  /** Adds a last column to each row. A result holds until the next call. */
  public static UnaryOperator<InternalRow> appending(Object value) {
    return new JoinedRow().withRight(row(value))::withLeft;
  }
}
