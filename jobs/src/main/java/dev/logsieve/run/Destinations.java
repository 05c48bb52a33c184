package dev.logsieve.run;

import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.Destination;
import dev.logsieve.pipeline.output.Identity;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.files.Storage;
import java.io.IOException;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.fs.Path;

/** Works out where each job of a run publishes, and refuses a place that would do harm. */
final class Destinations {
  private Destinations() {}

  /** Notes mistakes in the output settings. */
  static void checkSettings(Request request) {
    Settings settings = request.settings();
    settings.isOn("overwrite");
    for (Job job : request.jobs()) {
      String key = job.name() + ".output";
      settings.required(key, "--output");
      String output = settings.text(key).orElse("");
      if (!Storage.isUri(output)) {
        output = Paths.get(output).toAbsolutePath().normalize().toString();
      }
      for (String name : job.partitionNames()) {
        if (StringUtils.containsIgnoreCase(output, "/" + name + "=")) {
          settings.mistake(
              job.name() + ".partition-by",
              "the output path already has a partition named " + name + "; rename it with AS");
        }
      }
    }
  }

  static List<Path> locate(Storage storage, Request request) throws IOException {
    List<Path> folders = new ArrayList<>();
    for (Job job : request.jobs()) {
      folders.add(
          Destination.locate(
              storage, request.settings().text(job.name() + ".output").orElseThrow()));
    }
    return folders;
  }

  static List<Destination> of(Storage storage, Request request, Inputs inputs, List<Path> folders)
      throws IOException {
    Settings settings = request.settings();
    Destination.Replace replace = Destination.Replace.of(settings);
    List<Destination> destinations = new ArrayList<>();
    for (int index = 0; index < folders.size(); index++) {
      Job job = request.jobs().get(index);
      Map<String, String> identity = new TreeMap<>(job.resultSettings());
      identity.put("date", settings.text("date").orElse(""));
      identity.put("input.path", inputs.json().roots());
      identity.put(job.name() + ".list.path", inputs.lists().get(index).roots());
      identity.values().removeIf(String::isEmpty);
      Destination destination =
          new Destination(storage, folders.get(index), job.name(), new Identity(identity), replace);
      inputs.checkApartFrom(destination);
      for (Destination other : destinations) {
        destination.checkApartFrom(other);
      }
      destinations.add(destination);
    }
    for (Destination destination : destinations) {
      destination.checkReplaceable();
    }
    return destinations;
  }
}
