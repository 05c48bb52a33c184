package dev.logsieve.pipeline.job;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;

/** An iterator for mapPartitions that works a bounded batch at a time, and only when asked. */
public abstract class Batches<T> implements Iterator<T> {
  private Iterator<T> batch = Collections.emptyIterator();

  /** The next items. An empty batch ends the iteration. */
  protected abstract Iterator<T> nextBatch();

  @Override
  public final boolean hasNext() {
    if (!batch.hasNext()) {
      // Lets go of the last batch before the next one is made.
      batch = Collections.emptyIterator();
      batch = nextBatch();
    }
    return batch.hasNext();
  }

  @Override
  public final T next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    return batch.next();
  }
}
