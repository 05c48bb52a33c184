package dev.logsieve.integration;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.generate.Generate;
import dev.logsieve.pipeline.output.folder.Destination;
import dev.logsieve.pipeline.output.folder.Publication;
import dev.logsieve.pipeline.output.folder.Swaps;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;

/** All or nothing, on the local disk and on HDFS. */
@ParameterizedClass
@ValueSource(strings = {"local", "hdfs"})
class PublishingIT {
  private static final Storage STORAGE = Cluster.STORAGE;

  @Parameter private String where;
  private String folder;

  @BeforeEach
  void chooseFolder() {
    folder =
        (where.equals("hdfs") ? Cluster.HDFS : "file:" + Shell.WORK)
            + "/publishing/"
            + UUID.randomUUID();
  }

  /** Storage on which, as after a kill, nothing more is changed from a chosen step on. */
  private static final class Dying extends Storage {
    private int stepsLeft;

    Dying(int steps) {
      super(Cluster.SETTINGS);
      stepsLeft = steps;
    }

    private void step() throws IOException {
      if (stepsLeft-- <= 0) {
        throw new IOException("killed");
      }
    }

    @Override
    public void write(org.apache.hadoop.fs.Path file, byte[] content) throws IOException {
      step();
      super.write(file, content);
    }

    @Override
    public void rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
        throws IOException {
      step();
      super.rename(from, to);
    }

    /** A deletion may itself be cut short. */
    @Override
    public void delete(org.apache.hadoop.fs.Path path) throws IOException {
      step();
      if (exists(child(path, "old/part-2"))) {
        super.delete(child(path, "old/part-2"));
      }
      step();
      super.delete(path);
    }
  }

  private Destination destination(Storage storage) throws IOException {
    return Outputs.at(storage, folder + "/out");
  }

  private void publish(Storage storage, String content) throws IOException {
    Outputs.publish(storage, content, folder + "/out");
  }

  private List<String> rows() throws IOException {
    return Published.at(STORAGE, folder + "/out").rows();
  }

  private boolean exists(String name) throws IOException {
    return STORAGE.entry(STORAGE.resolve(folder + "/" + name)).isPresent();
  }

  private List<String> leftovers() throws IOException {
    return STORAGE.list(STORAGE.resolve(folder + "/.logsieve/out")).stream()
        .map(entry -> entry.name())
        .toList();
  }

  @Test
  void aRunStoppedAtAnyStepLeavesTheOldOrTheNewResultWhole() throws IOException {
    List<String> seen = new ArrayList<>();
    Dying dying = new Dying(-1);
    for (int steps = 0; dying.stepsLeft < 0; steps++) {
      publish(STORAGE, "old");
      STORAGE.write(STORAGE.resolve(folder + "/out/.keep"), new byte[0]);
      dying = new Dying(steps);
      try {
        publish(dying, "new");
      } catch (IOException | UserException killed) {
        assertThat(killed).hasMessageContaining("killed");
      }
      boolean halfway = !exists("out");
      Publication.begin(destination(STORAGE)).close();
      assertThat(rows()).isIn(List.of("a/old", "old"), List.of("a/new", "new"));
      assertThat(exists("out/.keep")).isTrue();
      assertThat(leftovers()).containsExactly("lock");
      seen.add(halfway ? "restored " + rows().get(1) : rows().get(1));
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
      Outputs.publish(STORAGE, "old", outputs[0], outputs[2]);
      dying = new Dying(steps);
      try {
        Outputs.publish(dying, "new", outputs);
      } catch (IOException | UserException killed) {
        assertThat(killed).hasMessageContaining("killed");
      }
      boolean mixed = !Outputs.content(outputs[0]).equals(Outputs.content(outputs[2]));
      org.apache.hadoop.fs.Path next = Destination.locate(STORAGE, outputs[steps % 3]);
      try {
        // The recovery may be killed too.
        Swaps.recoverIfKilled(new Dying(steps % 4), next);
      } catch (IOException killed) {
        assertThat(killed).hasMessage("killed");
      }
      Swaps.recoverIfKilled(STORAGE, next);
      String state =
          Outputs.content(outputs[0])
              + " "
              + Outputs.content(outputs[1])
              + " "
              + Outputs.content(outputs[2]);
      seen.add((mixed ? "mixed, then " : "") + state);
    }
    assertThat(seen).containsOnly("old absent old", "mixed, then old absent old", "new new new");
  }

  @Test
  void aSwapThatFailsUndoesThoseBeforeIt() throws IOException {
    Outputs.publish(STORAGE, "old", folder + "/first", folder + "/second");
    Storage refusing =
        new Storage(Cluster.SETTINGS) {
          @Override
          public void rename(org.apache.hadoop.fs.Path from, org.apache.hadoop.fs.Path to)
              throws IOException {
            if (from.getName().equals("staged") && to.getName().equals("second")) {
              throw new IOException("read-only");
            }
            super.rename(from, to);
          }
        };
    assertThatThrownBy(
            () -> Outputs.publish(refusing, "new", folder + "/first", folder + "/second"))
        .hasMessageContainingAll("second: read-only", "Every output is as it was");
    assertThat(List.of(Outputs.content(folder + "/first"), Outputs.content(folder + "/second")))
        .containsOnly("old");
  }

  @Test
  void workInProgressIsItsOwnersAlone() throws IOException {
    try (Publication publication = Publication.begin(destination(STORAGE))) {
      assertThat(STORAGE.entry(publication.workFolder().getParent()).orElseThrow().mode())
          .isEqualTo(0700);
      assertThat(publication.staged("part-1").toString())
          .startsWith(publication.workFolder() + "/");
    }
  }

  @Test
  void aRunThatLostItsLockOrAFileCannotPublish() throws IOException {
    publish(STORAGE, "old");
    for (String lost : List.of("lock", "file")) {
      try (Publication publication = Publication.begin(destination(STORAGE))) {
        assertThatThrownBy(() -> publish(STORAGE, "second")).hasMessageContaining("Another run");
        STORAGE.write(publication.staged("part-2"), new byte[1]);
        publication.seal(Json.object());
        String attempt =
            leftovers().stream().filter(name -> name.startsWith("run-")).findAny().orElseThrow();
        STORAGE.delete(
            lost.equals("file")
                ? publication.staged("part-2")
                : STORAGE.resolve(folder + "/.logsieve/out/" + attempt));
        assertThatThrownBy(publication::publish)
            .hasMessageMatching(".*(taken over|not those that were written).*");
      }
      assertThat(rows()).containsExactly("a/old", "old");
    }
  }

  private Shell intersect(String host) throws IOException {
    Path list = Files.writeString(Files.createTempFile(Shell.WORK, "list", ".txt"), host);
    return Release.logsieve(
        "intersect",
        "--input",
        Day.LOCAL.resolve("logs"),
        "--list",
        list,
        "--output",
        folder + "/out",
        "--match=host",
        "--max-rejected=2%",
        "--overwrite",
        "--set=input.split-size=1m",
        "--set=spark.hadoop.dfs.replication=1");
  }

  private String soleHost() throws IOException {
    Published result = Published.at(STORAGE, folder + "/out");
    assertThat(result.rows()).hasSize(result.counts().get(4).intValue());
    List<String> hosts =
        result.rows().stream().map(url -> URI.create(url).getHost()).distinct().toList();
    assertThat(hosts).hasSize(1);
    return hosts.get(0);
  }

  @Test
  void racingRunsNeverMix() throws Exception {
    Map<String, Shell> racers =
        Map.of("river.test", intersect("river.test"), "stone.test", intersect("stone.test"));
    Set<String> published = new HashSet<>();
    for (Map.Entry<String, Shell> racer : racers.entrySet()) {
      Shell.Ended ended = racer.getValue().end();
      if (ended.status() == 0) {
        published.add(racer.getKey());
      } else {
        assertThat(ended.said()).contains("Another run is writing");
      }
    }
    assertThat(soleHost()).isIn(published);
    assertThat(leftovers()).containsExactly("lock");
  }

  /** On HDFS the next run waits a minute for the dead one's lease. */
  @Test
  void theRunAfterAKilledOneNeedsNoHelp() throws Exception {
    publish(STORAGE, "old");
    Shell doomed = intersect("river.test");
    doomed.await(() -> leftovers().size() > 1);
    doomed.kill();
    assertThat(rows()).containsExactly("a/old", "old");
    intersect("stone.test").end().succeeded();
    assertThat(soleHost()).isEqualTo("stone.test");
    assertThat(leftovers()).containsExactly("lock");
  }

  @Test
  void aWriteThatRunsOutOfSpaceLeavesTheOldResult() throws Exception {
    publish(STORAGE, "old");
    Shell.Ended ended;
    if (STORAGE.fileSystem(STORAGE.resolve(folder)) instanceof DistributedFileSystem hdfs) {
      hdfs.setQuota(STORAGE.resolve(folder), HdfsConstants.QUOTA_DONT_SET, 1 << 20);
      ended = intersect("river.test").end();
    } else {
      // A limit on the size of files stands in for a full disk. It leaves room for native
      // libraries.
      ended =
          Shell.start(
                  Map.of("LOGSIEVE_NO_ARCHIVE", "1"),
                  List.of(
                      "bash",
                      "-c",
                      "ulimit -f 2000 && exec \"$@\"",
                      "bash",
                      Release.HOME.resolve("bin/logsieve"),
                      "ingest",
                      "--input",
                      Day.LOCAL.resolve("logs"),
                      "--schema",
                      Generate.ACCESS_SCHEMA,
                      "--format=jsonl",
                      "--output",
                      folder + "/out",
                      "--max-rejected=2%",
                      "--overwrite"))
              .end();
    }
    assertThat(ended.status()).isEqualTo(1);
    assertThat(ended.said()).containsPattern("quota|File too large");
    assertThat(rows()).containsExactly("a/old", "old");
  }
}
