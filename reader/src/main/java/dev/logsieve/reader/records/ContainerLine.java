package dev.logsieve.reader.records;

import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.json.Slice;

/**
 * One line of a container's log file. It holds a line that the container printed, or a part of one.
 */
interface ContainerLine {
  /**
   * Reads a whole line that has its line end after it. The other methods then describe that line.
   */
  void parse(byte[] bytes, int start, int end) throws Rejection;

  /** Whether a line that does not parse began as one of this format does. */
  boolean beginsWith(byte first);

  boolean isStderr();

  /** Whether the printed line goes on in the stream's next line. */
  boolean isPartial();

  /** What was printed, without its line end. A line feed and padding come somewhere after it. */
  Slice text();

  void describe(Envelope envelope);
}
