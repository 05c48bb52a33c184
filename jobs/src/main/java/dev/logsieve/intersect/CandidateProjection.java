package dev.logsieve.intersect;

import dev.logsieve.intersect.keys.KeyProfile;
import dev.logsieve.intersect.keys.KeyReader;
import dev.logsieve.reader.files.Split;
import dev.logsieve.reader.json.LineScanner;
import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.rows.Projection;
import java.io.Reader;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The records that the join has to see, as a row for each join key that may be listed. The filter
 * drops most lines inside the scan, before any row is made for them. A column that the emit mode
 * does not need is null.
 *
 * @param shapes those of the list's join keys. No other is even hashed, so a key of a million path
 *     segments costs no more than reading it.
 * @param isExact whether the filter passes only listed keys, so that no join follows
 * @param profile gathers a key to quote if nothing matches
 * @param nonAddresses gathers a key to quote among those that are no IP address
 */
record CandidateProjection(
    IntersectJob.Matching matching,
    BitSet shapes,
    @Nullable Broadcast<KeyFilter> filter,
    boolean isExact,
    KeyProfile profile,
    KeyProfile nonAddresses)
    implements Projection {
  /** The tally of records whose key is missing, null or empty. */
  static final String KEYLESS = "keyless";

  /** Under --match address, the tally of keys with no IP address. */
  static final String NON_ADDRESSES = "non_addresses";

  /** The tally of records that the filter let through. */
  static final String PASSED = "passed_filter";

  /** Tells apart records that have the same text. */
  static final int ID = 0;

  static final int JOIN_KEY = 1;

  static final int KEY = 2;

  /** Where whole records are written, only the first row of each has it. */
  static final int LINE = 3;

  @Override
  public StructType schema() {
    return new StructType()
        .add("id", DataTypes.LongType)
        .add("join_key", DataTypes.StringType, false)
        .add("key", DataTypes.StringType)
        .add("line", DataTypes.BinaryType);
  }

  @Override
  public List<FieldPath> fields() {
    return matching.key().fields();
  }

  @Override
  public Optional<String> describeWork() {
    return isExact ? Optional.of("matched inside the scan") : Optional.empty();
  }

  @Override
  public Reader bind(LineScanner scanner, Split split, Consumer<InternalRow> rows) {
    return new CandidateReader(
        this,
        new KeyReader(matching.key(), scanner),
        new CandidateRows(matching, isExact, split.index(), rows));
  }
}
