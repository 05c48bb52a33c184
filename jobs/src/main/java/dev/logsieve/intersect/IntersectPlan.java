package dev.logsieve.intersect;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import dev.logsieve.intersect.keys.KeyProfile;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.intersect.list.ListSummary;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobPlan;
import dev.logsieve.pipeline.job.JobStatistics;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.metrics.ScanMonitor;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.output.write.Result;
import dev.logsieve.pipeline.output.write.ResultLayout;
import dev.logsieve.pipeline.scan.RejectLimit;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.files.FileListing;
import dev.logsieve.reader.files.Parallel;
import dev.logsieve.reader.files.Unpacker;
import dev.logsieve.reader.rows.FieldCheck;
import dev.logsieve.reader.rows.Projection;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.util.LongAccumulator;
import org.jspecify.annotations.Nullable;

/**
 * One intersection: read the list, build the filter from it, then join what passes the filter. The
 * filter of a small list may be exact, and then no join is needed.
 */
final class IntersectPlan implements JobPlan {
  private final IntersectJob job;
  private final Emit emit;
  private final JobContext context;
  private final ListFormat format;
  private final Scan list;
  private final KeyProfile recordKeys;
  private final KeyProfile nonAddresses;
  private final LongAccumulator matchedEntries;
  private final boolean isExact;
  private @Nullable Broadcast<KeyFilter> filter;

  IntersectPlan(IntersectJob job, JobContext context) throws IOException {
    Engine engine = context.engine();
    FileListing files = context.inputs().other(job.listFiles());
    Match match = job.matching().match();
    this.job = job;
    this.emit = job.matching().emit();
    this.context = context;
    this.recordKeys = KeyProfile.registeredWith(engine.context());
    this.nonAddresses = KeyProfile.registeredWith(engine.context());
    this.matchedEntries = new LongAccumulator();
    engine.context().sc().register(matchedEntries);
    this.format =
        new ListFormat(
            ListFormat.layouts(engine.storage(), files, job.list(), match, job.isMatchChosen()),
            job.list().encoding(),
            context.input().records().maxLine(),
            match,
            job.isMatchChosen(),
            emit.hasEntries(),
            KeyProfile.registeredWith(engine.context()));
    // Spark may broadcast a small list. How large a compressed one is, nobody knows.
    boolean isPacked =
        Parallel.map(files.files(), file -> Unpacker.isPacked(engine.storage(), file))
            .contains(true);
    OptionalLong size = isPacked ? OptionalLong.empty() : OptionalLong.of(2 * files.bytes());
    this.isExact =
        mayMatchInScan()
            && !isPacked
            && FilterBuilder.canBeExact(files.bytes(), engine.smallestHeap());
    RejectLimit limit = job.list().rejectLimit().orElse(context.input().rejectLimit());
    this.list =
        new Scan(
            engine,
            new Scan.Source(
                "list",
                files,
                format,
                context.input().plan(engine, files, format::isSplittable, engine.taskBytes(files)),
                size,
                limit,
                "--set intersect.list.max-rejected=N"),
            context.input(),
            context.staging().workFolder());
  }

  /** The other emit modes need the list's entries or a shuffle, so they would gain little. */
  private boolean mayMatchInScan() {
    return emit == Emit.UNMATCHED_RECORDS && job.filtered() && context.mayPushDown();
  }

  @Override
  public Optional<ResultLayout> layout() {
    return Optional.of(
        new ResultLayout(context.engine().spark(), emit.schema(), job.storedAs(), List.of()));
  }

  @Override
  public List<Scan> otherScans() {
    return List.of(list);
  }

  /** A bad list fails the run here, before any of the JSON is read. */
  @Override
  public void prepare() throws IOException {
    try (ScanMonitor monitor =
        new ScanMonitor(context.engine(), List.of(list), context.console().terminal())) {
      if (job.filtered()) {
        filter =
            monitor
                .during(
                    () ->
                        context
                            .engine()
                            .describing(
                                "intersect: build the filter from the list", this::buildFilter))
                .map(context.engine().context()::broadcast)
                .orElse(null);
      }
      monitor.during(() -> context.engine().describing("intersect: check the list", list::finish));
    }
  }

  private Optional<KeyFilter> buildFilter() {
    long heap = context.engine().smallestHeap();
    return isExact
        ? Optional.of(FilterBuilder.exact(list, heap))
        : FilterBuilder.approximate(list, heap);
  }

  @Override
  public Projection projection() {
    return new CandidateProjection(
        job.matching(), format.profile().shapes(), filter, isExact, recordKeys, nonAddresses);
  }

  /**
   * The filter drops nearly every line. If those are the lines that are wanted, they need no join,
   * and so no shuffle.
   */
  @Override
  public RowDemand demand() {
    return emit == Emit.UNMATCHED_RECORDS
        ? new RowDemand(
            RowDemand.Volume.WHOLE_LINES,
            Optional.of(FinishedRows.some(UnlistedLine::resultOf)),
            true)
        : RowDemand.of(job.filtered() ? RowDemand.Volume.FEW_LINES : RowDemand.Volume.SOME_FIELDS);
  }

  @Override
  public Result result(Rows candidates) {
    Dataset<Row> rows = isExact ? withoutJoin(candidates.dataFrame()) : joined(candidates);
    return new Result(
        (emit == Emit.KEYS ? oneLineEach(rows) : rows).toDF(emit.columns()),
        job.storedAs(),
        List.of());
  }

  /**
   * The scan has dropped the listed records, so the strategy only takes the lines of the others.
   */
  private Dataset<Row> withoutJoin(Dataset<Row> unlisted) {
    return context.strategy() == Strategy.SQL
        ? SqlIntersect.lines(unlisted)
        : DataFrameIntersect.lines(unlisted);
  }

  private Dataset<Row> joined(Rows candidates) {
    Rows entries = list.rows();
    Engine engine = context.engine();
    Intersection intersection =
        switch (context.strategy()) {
          case RDD ->
              new RddIntersect(engine.spark(), candidates.rdd(), entries.rdd(), engine.reducers());
          case DATAFRAME -> new DataFrameIntersect(candidates.dataFrame(), entries.dataFrame());
          case DATASET -> new DatasetIntersect(candidates.dataFrame(), entries.dataFrame());
          case SQL -> new SqlIntersect(candidates.dataFrame(), entries.dataFrame());
        };
    boolean several = job.matching().hasSeveralJoinKeys();
    return switch (emit) {
      case KEYS ->
          job.matching().match() == Match.EXACT
              ? intersection.sharedJoinKeys()
              : intersection.keys();
      case RECORDS, UNMATCHED_RECORDS ->
          several ? intersection.recordsByAnyKey(emit) : intersection.records(emit);
      case ENTRIES -> intersection.entries();
      case UNMATCHED_ENTRIES -> unmatched(intersection.markedEntries());
      case MATCHES ->
          intersection
              .matches()
              .toDF(emit.columns())
              .withColumn("record", col("record").cast(DataTypes.StringType));
      case ENTRY_COUNTS -> intersection.entryCounts();
    };
  }

  @Override
  public Map<String, String> sparkSettings() {
    boolean lookedUp =
        emit == Emit.KEYS || (emit.isRecords() && !job.matching().hasSeveralJoinKeys());
    return JoinSettings.of(context.engine(), list.ledger().total(), emit, lookedUp);
  }

  /** In a text file a key must stay one line, so a break inside it is written as a URL would. */
  private Dataset<Row> oneLineEach(Dataset<Row> keys) {
    if (job.storedAs() != OutputFormat.TEXT) {
      return keys;
    }
    Column key = functions.replace(col(keys.columns()[0]), lit("\n"), lit("%0A"));
    return keys.select(functions.replace(key, lit("\r"), lit("%0D")));
  }

  /** The list may have repeats, so only the entries that are dropped here show that any matched. */
  private Dataset<Row> unmatched(Dataset<Row> marked) {
    LongAccumulator matched = matchedEntries;
    UDF1<Boolean, Boolean> keep =
        isMatched -> {
          matched.add(isMatched ? 1 : 0);
          return !isMatched;
        };
    return marked
        .where(
            functions.udf(keep, DataTypes.BooleanType).asNondeterministic().apply(col("matched")))
        .select("entry");
  }

  @Override
  public JobStatistics validateAndSummarize(Counts input, FieldCheck fields, long outputRows) {
    List<String> notes = new ArrayList<>();
    long keyless = input.tally(CandidateProjection.KEYLESS);
    if (keyless > 0 && keyless == input.accepted()) {
      throw fields.failure("No record has a value for the key " + job.matching().key() + ".");
    }
    if (keyless > 0) {
      notes.add("Records with no key, which match nothing: " + Messages.number(keyless));
    }
    if (input.tally(CandidateProjection.NON_ADDRESSES) > 0) {
      notes.add(
          "Keys that are no IP address, and match nothing: "
              + Messages.number(input.tally(CandidateProjection.NON_ADDRESSES))
              + ". One is \""
              + nonAddresses.example()
              + "\".");
    }
    ListSummary summary = ListSummary.of(list.finish(), format.layouts().size());

    notes.addAll(summary.notes(format.layouts().stream().flatMap(List::stream).toList()));
    long filterBytes = filter == null ? 0 : filter.value().bloom.bytes();
    IntersectStatistics.Filtering filtering =
        new IntersectStatistics.Filtering(
            keyless,
            input.tally(CandidateProjection.PASSED),
            filterBytes,
            8.0 * filterBytes / Math.max(1, summary.entries()));
    long matched =
        switch (emit) {
          case UNMATCHED_RECORDS -> input.accepted() - outputRows;
          case UNMATCHED_ENTRIES -> matchedEntries.sum();
          default -> outputRows;
        };
    if (matched == 0) {
      notes.add(nothingMatched());
    }
    return new IntersectStatistics(summary, filtering, notes);
  }

  private String nothingMatched() {
    String key = recordKeys.example();
    String listed = format.profile().example();
    if (key.isEmpty() || listed.isEmpty()) {
      return "Nothing matched, as the " + (key.isEmpty() ? "input" : "list") + " is empty.";
    }
    return "Nothing matched. A key in the JSON is \""
        + key
        + "\", and one in the list is \""
        + listed
        + "\"."
        + switch (job.matching().match()) {
          case EXACT ->
              listed.contains("/")
                  ? " --match loose ignores the scheme, www. and trailing slashes."
                  : " --match host or domain takes a list of hosts.";
          case LOOSE -> " --match prefix, host or domain lets an entry cover more.";
          case HOST -> " --match domain also covers subdomains.";
          case PREFIX, DOMAIN, ADDRESS -> "";
        };
  }

  @Override
  public void close() {
    if (filter != null) {
      filter.destroy();
      filter = null;
    }
  }
}
