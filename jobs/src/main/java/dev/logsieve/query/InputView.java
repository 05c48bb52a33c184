package dev.logsieve.query;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.expression.NamedTerm;
import dev.logsieve.pipeline.job.ScanWork;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.pipeline.settings.Setting;
import dev.logsieve.pipeline.settings.SettingGroup;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Storage;
import dev.logsieve.reader.pushdown.Pushdown;
import dev.logsieve.reader.pushdown.PushdownBuilder;
import dev.logsieve.reader.rows.ColumnProjection;
import dev.logsieve.reader.rows.JsonFormat;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.ScanTable;
import dev.logsieve.reader.schema.SchemaProposal;
import dev.logsieve.reader.spark.PlanScan;
import java.io.IOException;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import org.apache.commons.io.function.Uncheck;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.types.StructType;

/**
 * The view logs for many statements. Its schema is chosen once. Each scan lists the files anew, and
 * reads only what it needs. A query's rejects are checked as in a job. A statement that writes
 * fails on its first reject, since it commits by itself.
 */
final class InputView {
  static final String NAME = "logs";
  static final List<Setting<?>> SETTINGS =
      SettingGroup.all(InputSettings.GROUP, TypeSettings.GROUP);

  private final Engine engine;
  private final Settings settings;
  private final InputSettings input;
  private final TypeSettings types;

  /** The scans of the current statement. */
  private final Map<Scan, Projection> scans = Collections.synchronizedMap(new LinkedHashMap<>());

  /** Where a query's rejects go; empty for a statement that writes. */
  private volatile Optional<Path> workFolder = Optional.empty();

  private InputView(Engine engine, Settings settings) {
    this.engine = engine;
    this.settings = settings;
    this.input = InputSettings.of(settings);
    this.types = TypeSettings.of(settings);
  }

  /** Adds the view to the engine's session. */
  static InputView create(Engine engine, Settings given, Console console) throws IOException {
    Settings settings = TypeSettings.orAuto(given.with(InputSettings.INCREMENTAL, false));
    settings.check(SETTINGS);
    if (settings.get(TypeSettings.SCHEMA).isEmpty()) {
      SchemaProposal proposal = TypeSettings.propose(settings);
      proposal.notes().forEach(console.err()::println);
      settings = QueryJob.TYPE.factory().withAutoSchema(proposal, settings, Optional.empty());
    }
    InputView view = new InputView(engine, settings);
    StructType columns = view.types.schema();
    new ScanTable(
            NAME,
            columns,
            isApproved ->
                PushdownBuilder.of(
                    new PushdownBuilder.Capabilities(
                        columns, view.input.pushDown(), isApproved, /* mergesGroups= */ true),
                    /* isAnsi= */ true,
                    request -> Uncheck.get(() -> view.scan(request))))
        .load(engine.spark())
        .createOrReplaceTempView(NAME);
    return view;
  }

  void begin(Optional<Path> rejects) {
    scans.clear();
    workFolder = rejects;
  }

  private org.apache.spark.sql.connector.read.Scan scan(PushdownBuilder.Agreed request)
      throws IOException {
    FileListing files = InputSettings.list(engine.storage(), settings);
    types.folders().check(files.files());
    if (workFolder.isEmpty() && !input.allowEmpty()) {
      // Or INSERT OVERWRITE would empty a table because the logs are late.
      TypeSettings.propose(engine.storage(), files, settings).notEmpty(files.roots());
    }
    ColumnProjection columns = types.projection(NamedTerm.allOf(request.columns()));
    ScanWork work = ScanWork.of(request.work(), engine, files, /* sumsAsText= */ false);
    Projection projection = work.applyTo(columns, Pushdown.USUAL_MEMORY);
    Scan.Source source =
        new Scan.Source(
            "input",
            files,
            new JsonFormat(projection, input.records()),
            input.plan(engine, files, file -> true, engine.taskBytes(files)),
            OptionalLong.empty(),
            input.rejectLimit(),
            "--max-rejected");
    Scan scan =
        new Scan(
            engine,
            source,
            input,
            Storage.child(workFolder.orElse(new Path("/")), "scan-" + UUID.randomUUID()));
    scans.put(scan, projection);
    Rows rows = workFolder.isPresent() ? scan.rows() : scan.rowsThatFailOnAReject();
    return work.merged().isPresent()
        ? new PlanScan(work.merged().get().rows(rows.dataFrame()))
        : rows.scan();
  }

  /** Why the current statement must fail, going by what it has read. */
  Optional<UserException> failure() {
    return List.copyOf(scans.keySet()).stream()
        .flatMap(scan -> scan.failure().stream())
        .findFirst();
  }

  /** Checks the scans that have run, and returns notes on what they left out. */
  Set<String> finish() throws IOException {
    Set<String> notes = new LinkedHashSet<>();
    // Spark may plan a scan that it does not run. A LIMIT may end a scan before any task reports.
    boolean anyHasRun = scans.keySet().stream().anyMatch(scan -> !scan.ledger().isZero());
    for (Map.Entry<Scan, Projection> each : Map.copyOf(scans).entrySet()) {
      Scan scan = each.getKey();
      if (workFolder.isPresent() && !(anyHasRun && scan.ledger().isZero())) {
        scan.finishAndValidate(scan.rows(), each.getValue()).missingNote().ifPresent(notes::add);
        scan.rejectNote().ifPresent(notes::add);
      }
      FileListing.skippedNote(scan.skipped()).ifPresent(notes::add);
    }
    scans.clear();
    return notes;
  }
}
