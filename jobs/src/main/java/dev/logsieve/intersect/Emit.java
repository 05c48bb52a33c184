package dev.logsieve.intersect;

/** What an intersection writes. */
public enum Emit {
  KEYS("key"),
  RECORDS("record"),
  UNMATCHED_RECORDS("record"),
  ENTRIES("entry"),
  UNMATCHED_ENTRIES("entry");

  private final String column;

  Emit(String column) {
    this.column = column;
  }

  /** The name of the result's one column. */
  public String column() {
    return column;
  }

  public boolean isRecords() {
    return this == RECORDS || this == UNMATCHED_RECORDS;
  }

  public boolean isEntries() {
    return this == ENTRIES || this == UNMATCHED_ENTRIES;
  }

  /** Whether it keeps what matched, or what did not. */
  public boolean keepsMatches() {
    return this != UNMATCHED_RECORDS && this != UNMATCHED_ENTRIES;
  }
}
