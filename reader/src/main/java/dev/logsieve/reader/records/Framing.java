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
}
