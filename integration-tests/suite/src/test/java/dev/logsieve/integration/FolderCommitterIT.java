package dev.logsieve.integration;

import dev.logsieve.pipeline.output.folder.FolderCommitterTest;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The folder committer's own tests, on HDFS. */
class FolderCommitterIT extends FolderCommitterTest {
  @Override
  @BeforeEach
  protected void chooseFolder(@TempDir Path unused) {
    storage = Cluster.STORAGE;
    folder = Cluster.HDFS + "/committing/" + UUID.randomUUID();
  }
}
