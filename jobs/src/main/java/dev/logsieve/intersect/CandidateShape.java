package dev.logsieve.intersect;

import dev.logsieve.intersect.keys.KeyReader;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.pipeline.expression.FieldPath;
import dev.logsieve.pipeline.json.LineScanner;
import dev.logsieve.pipeline.record.RowShape;
import java.io.Reader;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The records that the join has to see. The filter drops most lines inside the scan, before any row
 * is made for them. A column that the emit mode does not need is null.
 */
record CandidateShape(
    List<FieldPath> fields, Match match, Emit emit, @Nullable Broadcast<BloomFilter> filter)
    implements RowShape {
  /** The tally of records whose key is missing, null or empty. */
  static final String KEYLESS = "keyless";

  /** The tally of records that the filter let through. */
  static final String PASSED = "passed_filter";

  /** Tells apart records that have the same text. */
  static final int ID = 0;

  /**
   * What to look for in the list: one text, or under domain matching one for each parent domain.
   */
  static final int PROBES = 1;

  static final int KEY = 2;
  static final int LINE = 3;

  @Override
  public StructType schema() {
    return new StructType()
        .add("id", DataTypes.LongType)
        .add("probes", DataTypes.createArrayType(DataTypes.StringType))
        .add("key", DataTypes.StringType)
        .add("line", DataTypes.BinaryType);
  }

  @Override
  public Reader bind(LineScanner scanner, int split, Consumer<InternalRow> rows) {
    return new CandidateReader(this, new KeyReader(fields, scanner), split, rows);
  }
}
