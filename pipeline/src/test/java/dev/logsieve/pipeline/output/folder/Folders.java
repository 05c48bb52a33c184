package dev.logsieve.pipeline.output.folder;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.write.Contents;
import dev.logsieve.pipeline.output.write.Written;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.List;

/** Publishes small results through the product's own steps, with no Spark. */
public final class Folders {
  private static final List<String> NAMES = List.of("a/part-1", "part-2");

  private static final RerunRule RULE = new RerunRule("test", RerunRule.Replace.RERUN);

  private Folders() {}

  static FolderStaging staging(Storage storage, String folder) throws IOException {
    return new FolderStaging(FolderOutput.locate(storage, folder), RULE);
  }

  /** As one run, which writes {@code content} into two files of each folder. */
  public static void publish(Storage storage, String content, String... folders)
      throws IOException {
    try (Commit commit = new Commit(new Abort())) {
      for (String folder : folders) {
        FolderStaging staging = staging(storage, folder);
        staging.output().recoverIfKilled();
        staging.output().checkReplaceable(RULE);
        commit.open(staging);
        for (String name : NAMES) {
          storage.write(Storage.child(staging.written(), name), content.getBytes(UTF_8));
        }
        staging.seal(Written.bySpark(0), List.of(), Json.object());
      }
      commit.publish(() -> {});
    }
  }

  /**
   * What {@link #publish} last wrote there, or "absent". It fails on a result that is not whole.
   */
  public static String content(Storage storage, String folder) throws IOException {
    if (!storage.exists(storage.resolve(folder))) {
      return "absent";
    }
    assertThat(Contents.of(storage, storage.resolve(folder)).files())
        .containsExactly("_SUCCESS", "_run.json", NAMES.get(0), NAMES.get(1));
    byte[] content = storage.read(storage.resolve(folder + "/" + NAMES.get(0)));
    assertThat(storage.read(storage.resolve(folder + "/" + NAMES.get(1)))).isEqualTo(content);
    return new String(content, UTF_8);
  }
}
