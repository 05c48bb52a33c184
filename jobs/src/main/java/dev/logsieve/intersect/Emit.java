package dev.logsieve.intersect;

import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** What an intersection writes. */
public enum Emit {
  KEYS("key"),
  RECORDS("record"),
  UNMATCHED_RECORDS("record"),
  ENTRIES("entry"),
  UNMATCHED_ENTRIES("entry"),
  MATCHES("key", "list", "entry", "record"),
  ENTRY_COUNTS("list", "entry", "records");

  private final String columns;

  Emit(String... columns) {
    this.columns = String.join(" ", columns);
  }

  /** The names of the result's columns. */
  public String[] columns() {
    return columns.split(" ", -1);
  }

  /** A record's bytes are kept as they are, unless other columns stand beside it. */
  StructType schema() {
    StructType schema = new StructType();
    for (String name : columns()) {
      DataType type =
          isRecords()
              ? DataTypes.BinaryType
              : name.equals("records") ? DataTypes.LongType : DataTypes.StringType;
      schema = schema.add(name, type, !name.equals("records"));
    }
    return schema;
  }

  /** Whether its rows are lines, byte for byte. */
  public boolean isRecords() {
    return this == RECORDS || this == UNMATCHED_RECORDS;
  }

  /** Whether it shows the list's rows. */
  public boolean hasEntries() {
    return columns.contains("entry");
  }

  /** Whether it keeps what matched, or what did not. */
  public boolean keepsMatches() {
    return this != UNMATCHED_RECORDS && this != UNMATCHED_ENTRIES;
  }
}
