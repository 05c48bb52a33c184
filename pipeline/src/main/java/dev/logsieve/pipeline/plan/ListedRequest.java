package dev.logsieve.pipeline.plan;

import dev.logsieve.pipeline.job.Inputs;
import dev.logsieve.pipeline.job.Job;
import dev.logsieve.pipeline.output.Output;
import dev.logsieve.pipeline.output.record.Identity;
import dev.logsieve.pipeline.output.record.RerunRule;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.schema.SchemaProposal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A request whose files are listed, and whose jobs are made. Spark is not needed for that.
 *
 * @param notes on the schema, if it was chosen from a sample
 */
public record ListedRequest(Request request, List<Job> jobs, Inputs inputs, List<String> notes) {
  /** For a request that is not published. */
  public static ListedRequest of(Storage storage, Request request) throws IOException {
    return of(storage, request, InputSettings.list(storage, request.settings()), Map.of());
  }

  /** The outputs are by job name. */
  public static ListedRequest of(
      Storage storage, Request request, FileListing json, Map<String, Output> outputs)
      throws IOException {
    SchemaProposal proposal = SchemaProposal.NONE;
    if (request.jobs().stream().anyMatch(Request.Entry::hasAutoSchema)) {
      proposal = TypeSettings.propose(storage, json, request.settings());
      // With no record, the only note quotes a bad line.
      boolean mayQuote = request.input().keepRejectedText() || !proposal.schema().isEmpty();
      proposal =
          proposal.withNotes(
              note ->
                  mayQuote
                      && request.jobs().stream()
                          .allMatch(job -> job.type().factory().mayShow(note, job.settings())));
    }
    List<Request.Entry> entries = new ArrayList<>();
    for (Request.Entry job : request.jobs()) {
      Settings settings = job.settings();
      if (job.hasAutoSchema()) {
        settings =
            job.type()
                .factory()
                .withAutoSchema(proposal, settings, Optional.ofNullable(outputs.get(job.name())));
        if (settings.get(TypeSettings.COLUMNS).size() == 1 && !request.input().allowEmpty()) {
          proposal.notEmpty(json.roots());
        }
      }
      entries.add(new Request.Entry(job.name(), job.type(), settings));
    }
    Settings.refuse(
        entries.stream()
            .flatMap(job -> job.mistakes(job.type().settings()).stream())
            .distinct()
            .toList());
    List<Job> jobs =
        entries.stream()
            .map(job -> job.type().factory().create(job.name(), job.settings()))
            .toList();
    return new ListedRequest(
        request.with(entries), jobs, Inputs.of(storage, json, jobs), proposal.notes());
  }

  /** Which earlier result a job may replace. */
  public RerunRule rerunRule(Job job) {
    Map<String, String> identity =
        job.settings().identity(Request.declarations(List.of(job.type())));
    identity.put(InputSettings.PATH.key(), inputs.json().roots());
    job.otherInputs().forEach(other -> identity.put(other.key(), inputs.other(other).roots()));
    Set<String> privateKeys =
        job.type().settings().stream()
            .filter(Setting::isSecret)
            .map(Setting::key)
            .collect(Collectors.toSet());
    Map<String, Long> files = new LinkedHashMap<>();
    inputs
        .json()
        .files()
        .forEach(file -> files.merge(Storage.display(file.path()), file.bytes(), Long::sum));
    return new RerunRule(
        job.type().name(),
        new Identity(identity, privateKeys),
        files,
        RerunRule.Replace.of(job.settings().get(RunSettings.OVERWRITE)));
  }
}
