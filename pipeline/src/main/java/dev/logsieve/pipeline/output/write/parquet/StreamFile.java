package dev.logsieve.pipeline.output.write.parquet;

import java.io.IOException;
import java.io.OutputStream;
import org.apache.commons.io.output.CountingOutputStream;
import org.apache.parquet.io.DelegatingPositionOutputStream;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;

/** An open stream, as the Parquet library wants a new file. */
final class StreamFile extends DelegatingPositionOutputStream implements OutputFile {
  private boolean closed;

  StreamFile(OutputStream stream) {
    super(new CountingOutputStream(stream));
  }

  @Override
  public long getPos() {
    return ((CountingOutputStream) getStream()).getByteCount();
  }

  @Override
  public PositionOutputStream create(long blockSize) {
    return this;
  }

  @Override
  public PositionOutputStream createOrOverwrite(long blockSize) {
    return this;
  }

  @Override
  public boolean supportsBlockSize() {
    return false;
  }

  @Override
  public long defaultBlockSize() {
    return 0;
  }

  /** The library closes it too, which not every store's stream allows twice. */
  @Override
  public void close() throws IOException {
    if (!closed) {
      closed = true;
      super.close();
    }
  }
}
