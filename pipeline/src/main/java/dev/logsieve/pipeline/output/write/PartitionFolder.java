package dev.logsieve.pipeline.output.write;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.spark.SparkInternals;
import java.io.Serializable;
import java.nio.file.Paths;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** The Hive-style folders of one column, and the names and values that cannot make one. */
public final class PartitionFolder implements Serializable {
  private static final long serialVersionUID = 1;

  /** The limit of HDFS, and of the usual local file systems. */
  private static final int LONGEST_NAME = 255;

  /** Bytes that are escaped in a name become three. */
  private static final int ESCAPE_BYTES = 3;

  private static final UTF8String NUL = UTF8String.fromString("\0");
  private static final UTF8String UNDERSCORE = UTF8String.fromString("_");

  private final String column;
  private final boolean isOnlyCopy;
  private final int surelyFits;

  /**
   * {@code isOnlyCopy} says that the files do not hold the value, so it must read back from the
   * folder's name.
   */
  public PartitionFolder(String column, boolean isOnlyCopy) {
    this.column = column;
    this.isOnlyCopy = isOnlyCopy;
    this.surelyFits = (LONGEST_NAME - nameLength("x")) / ESCAPE_BYTES;
  }

  /** Says with an IllegalArgumentException why a column cannot partition an output. */
  public static void checkName(String column, String typedOutput) {
    String output =
        Storage.isUri(typedOutput)
            ? typedOutput
            : Paths.get(typedOutput).toAbsolutePath().normalize().toString();
    if (StringUtils.containsIgnoreCase(output, "/" + column + "=")) {
      throw new IllegalArgumentException(
          "the output path already has a partition named " + column + "; rename it with AS");
    }
    if (!column.matches("[^._].*")) {
      throw new IllegalArgumentException(
          "readers skip a folder that starts with . or _; rename " + column + " with AS");
    }
  }

  /** Why a value cannot be a folder's name, or null if it can. */
  public @Nullable String problem(UTF8String text) {
    if (isOnlyCopy && text.numBytes() == 0) {
      return "empty text would be read back as null";
    }
    // This test saves converting nearly every value to a String. Both reserved forms end in "_".
    if (text.numBytes() <= surelyFits && !text.endsWith(UNDERSCORE) && !text.contains(NUL)) {
      return null;
    }
    String value = text.toString();
    if (nameLength(value) > LONGEST_NAME) {
      return "it would have over " + LONGEST_NAME + " bytes";
    }
    if (value.indexOf(0) >= 0) {
      return "it has a NUL";
    }
    if (value.equals(SparkInternals.nullFolderValue())) {
      return "readers take that one for null";
    }
    return value.endsWith("._COPYING_") ? "readers skip it as unfinished" : null;
  }

  private int nameLength(String value) {
    return SparkInternals.folderName(column, value).getBytes(UTF_8).length;
  }
}
