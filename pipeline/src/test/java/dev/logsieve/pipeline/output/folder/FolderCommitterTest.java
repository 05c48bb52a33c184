package dev.logsieve.pipeline.output.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.execution.Commit;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Entry;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** All or nothing, whichever step fails. The integration tests run this on HDFS too. */
public class FolderCommitterTest {
  protected Storage storage;
  protected String folder;

  @BeforeEach
  protected void chooseFolder(@TempDir java.nio.file.Path scratch) {
    storage = new Storage(new Configuration(false));
    folder = scratch.toString();
  }

  private void publish(Storage through, String content) throws IOException {
    Folders.publish(through, content, folder + "/out");
  }

  private String content(String output) throws IOException {
    return Folders.content(storage, output);
  }

  private boolean exists(String name) throws IOException {
    return storage.exists(storage.resolve(folder + "/" + name));
  }

  private List<String> leftovers() throws IOException {
    return storage.list(storage.resolve(folder + "/.logsieve/out")).stream()
        .map(Entry::name)
        .toList();
  }

  private FolderStaging open(Commit commit) throws IOException {
    FolderStaging staging = Folders.staging(storage, folder + "/out");
    commit.open(staging);
    return staging;
  }

  /** Storage on which, as after a kill, nothing more is changed from a chosen step on. */
  private final class Dying extends Storage {
    private int stepsLeft;

    Dying(int steps) {
      super(storage.settings());
      stepsLeft = steps;
    }

    private void step() throws IOException {
      if (stepsLeft-- <= 0) {
        throw new IOException("killed");
      }
    }

    @Override
    public void write(Path file, byte[] content) throws IOException {
      step();
      super.write(file, content);
    }

    @Override
    public void rename(Path from, Path to) throws IOException {
      step();
      super.rename(from, to);
    }

    /** A deletion may itself be cut short. */
    @Override
    public void delete(Path path) throws IOException {
      step();
      if (exists(child(path, "old/part-2"))) {
        super.delete(child(path, "old/part-2"));
      }
      step();
      super.delete(path);
    }
  }

  @Test
  void aRunStoppedAtAnyStepLeavesTheOldOrTheNewResultWhole() throws IOException {
    List<String> seen = new ArrayList<>();
    Dying dying = new Dying(-1);
    for (int steps = 0; dying.stepsLeft < 0; steps++) {
      publish(storage, "old");
      storage.write(storage.resolve(folder + "/out/.keep"), new byte[0]);
      dying = new Dying(steps);
      try {
        publish(dying, "new");
      } catch (IOException | UserException killed) {
        assertThat(killed).hasMessageContaining("killed");
      }
      boolean halfway = !exists("out");
      try (Commit next = new Commit(new Abort())) {
        open(next);
      }
      assertThat(exists("out/.keep")).isTrue();
      assertThat(leftovers()).containsExactly("lock");
      seen.add((halfway ? "restored " : "") + content(folder + "/out"));
    }
    assertThat(seen.stream().distinct()).containsExactly("old", "restored old", "new");
  }

  @Test
  void afterAKillAtAnyStepTheNextRunOnAnyOutputMakesThemAllOldOrAllNew() throws IOException {
    List<String> seen = new ArrayList<>();
    Dying dying = new Dying(-1);
    for (int steps = 0; dying.stepsLeft < 0; steps++) {
      String[] outputs = {
        folder + "/" + steps + "/a", folder + "/" + steps + "/first", folder + "/" + steps + "/x/c"
      };
      Folders.publish(storage, "old", outputs[0], outputs[2]);
      dying = new Dying(steps);
      try {
        Folders.publish(dying, "new", outputs);
      } catch (IOException | UserException killed) {
        assertThat(killed).hasMessageContaining("killed");
      }
      boolean mixed = !content(outputs[0]).equals(content(outputs[2]));
      Path next = FolderOutput.locate(storage, outputs[steps % 3]).folder();
      try {
        // The recovery may be killed too.
        Swaps.recoverIfKilled(new Dying(steps % 4), next);
      } catch (IOException killed) {
        assertThat(killed).hasMessage("killed");
      }
      Swaps.recoverIfKilled(storage, next);
      String state = content(outputs[0]) + " " + content(outputs[1]) + " " + content(outputs[2]);
      seen.add((mixed ? "mixed, then " : "") + state);
    }
    assertThat(seen).containsOnly("old absent old", "mixed, then old absent old", "new new new");
  }

  @Test
  void aSwapThatFailsUndoesThoseBeforeIt() throws IOException {
    Folders.publish(storage, "old", folder + "/first", folder + "/second");
    Storage refusing =
        new Storage(storage.settings()) {
          @Override
          public void rename(Path from, Path to) throws IOException {
            if (from.getName().equals("staged") && to.getName().equals("second")) {
              throw new IOException("read-only");
            }
            super.rename(from, to);
          }
        };
    assertThatThrownBy(
            () -> Folders.publish(refusing, "new", folder + "/first", folder + "/second"))
        .hasMessageContainingAll("second: read-only", "Every output is as it was");
    assertThat(List.of(content(folder + "/first"), content(folder + "/second")))
        .containsOnly("old");
  }

  @Test
  void workInProgressIsItsOwnersAlone() throws IOException {
    try (Commit commit = new Commit(new Abort())) {
      FolderStaging staging = open(commit);
      assertThat(storage.entry(staging.workFolder().getParent()).orElseThrow().mode())
          .isEqualTo(0700);
      assertThat(staging.sealedFile("part-1").toString()).startsWith(staging.workFolder() + "/");
    }
  }

  @Test
  void aRunThatLostItsLockOrAFileCannotPublish() throws IOException {
    publish(storage, "old");
    for (String lost : List.of("lock", "file")) {
      try (Commit commit = new Commit(new Abort())) {
        FolderStaging staging = open(commit);
        assertThatThrownBy(() -> publish(storage, "second")).hasMessageContaining("Another run");
        storage.write(staging.sealedFile("part-2"), new byte[1]);
        staging.seal(Json.object());
        String attempt =
            leftovers().stream().filter(name -> name.startsWith("run-")).findAny().orElseThrow();
        storage.delete(
            lost.equals("file")
                ? staging.sealedFile("part-2")
                : storage.resolve(folder + "/.logsieve/out/" + attempt));
        assertThatThrownBy(() -> commit.publish(() -> {}))
            .hasMessageMatching(".*(taken over|not those that were written).*");
      }
      assertThat(content(folder + "/out")).isEqualTo("old");
    }
  }
}
