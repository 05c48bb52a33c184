package dev.logsieve.integration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.output.folder.Destination;
import dev.logsieve.pipeline.output.folder.FolderOutput;
import dev.logsieve.pipeline.output.folder.Sink;
import dev.logsieve.pipeline.output.folder.Sinks;
import dev.logsieve.pipeline.output.record.Json;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.output.write.ResultWriter;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Publishes small results through the product's own steps, with no Spark. */
final class Outputs {
  private static final List<String> NAMES = List.of("a/part-1", "part-2");

  private Outputs() {}

  static Destination at(Storage storage, String folder) throws IOException {
    return new Destination(
        storage,
        Destination.locate(storage, folder),
        new RerunRule("test", RerunRule.Replace.RERUN));
  }

  /** As one run, which writes {@code content} into two files of each folder. */
  static void publish(Storage storage, String content, String... folders) throws IOException {
    List<Sink> sinks = new ArrayList<>();
    try {
      for (String folder : folders) {
        Destination destination = at(storage, folder);
        Sink sink = new FolderOutput(storage, destination.folder()).open(null, destination.rule());
        sinks.add(sink);
        org.apache.hadoop.fs.Path written = sink.resultFolder().orElseThrow();
        for (String name : NAMES) {
          storage.write(Storage.child(written, name), content.getBytes(UTF_8));
        }
        sink.seal(
            new ResultWriter.Written(written, 2, 2, List.of(), "test"), List.of(), Json.object());
      }
      Sinks.commit(sinks);
    } finally {
      Sinks.close(sinks);
    }
  }

  /** What {@link #publish} last wrote there, whole, or "absent". */
  static String content(String folder) throws IOException {
    if (!Cluster.STORAGE.exists(Cluster.STORAGE.resolve(folder))) {
      return "absent";
    }
    List<String> rows = Published.at(Cluster.STORAGE, folder).rows();
    assertThat(rows).containsExactly("a/" + rows.get(1), rows.get(1));
    return rows.get(1);
  }
}
