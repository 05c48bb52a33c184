package dev.logsieve.reader.rows;

import dev.logsieve.reader.json.Rejection;
import dev.logsieve.reader.scan.Cell;

/**
 * Works out one value from the line that was just scanned. It writes into a cell, as returning a
 * number would box it.
 */
public abstract class ColumnReader {
  /** A field that is missing gives null. Text points into the line. */
  public abstract void read(byte[] bytes, Cell target) throws Rejection;
}
