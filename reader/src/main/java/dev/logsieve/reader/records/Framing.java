package dev.logsieve.reader.records;

import java.io.IOException;

/**
 * Says where each record of one content lies, and hands it to a {@link JsonRecord}. There is one
 * for each form of log.
 */
interface Framing {
  /** Moves the record on. Returns false at the end of the range. */
  boolean next() throws IOException;

  /** How many bytes of the range lie before the current record, or in all at the end. */
  long bytesPassed();

  /** The offset after the current record's last byte. */
  long recordEnd();

  /**
   * An offset in the current record. An earlier load had all of the record if it went beyond this
   * offset.
   */
  long lastPart();

  /**
   * Whether it was the end of the bytes that ended the current record, and more bytes could make it
   * another.
   */
  boolean isUnfinished();

  /**
   * Whether the current record looks whole, but would be read in another way if its line went on.
   */
  default boolean mayGoOn() {
    return false;
  }
}
