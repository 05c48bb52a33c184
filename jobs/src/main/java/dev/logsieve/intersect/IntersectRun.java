package dev.logsieve.intersect;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.logsieve.intersect.keys.Match;
import dev.logsieve.intersect.list.ListFormat;
import dev.logsieve.intersect.list.ListLayout;
import dev.logsieve.pipeline.error.Words;
import dev.logsieve.pipeline.input.FileListing;
import dev.logsieve.pipeline.job.JobContext;
import dev.logsieve.pipeline.job.JobRun;
import dev.logsieve.pipeline.job.Review;
import dev.logsieve.pipeline.job.Strategy;
import dev.logsieve.pipeline.ledger.Counts;
import dev.logsieve.pipeline.metrics.Watch;
import dev.logsieve.pipeline.output.OutputFormat;
import dev.logsieve.pipeline.output.Result;
import dev.logsieve.pipeline.record.RowShape;
import dev.logsieve.pipeline.scan.Rows;
import dev.logsieve.pipeline.scan.Scan;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** One intersection: read the list, build the filter from it, then join what passes the filter. */
final class IntersectRun implements JobRun {
  private final IntersectJob job;
  private final JobContext context;
  private final List<ListLayout> layouts;
  private final Scan list;
  private @Nullable Broadcast<BloomFilter> filter;

  IntersectRun(IntersectJob job, JobContext context) throws IOException {
    this.job = job;
    this.context = context;
    FileListing files = context.list();
    this.layouts = ListFormat.layouts(context.engine().storage(), files, job.list());
    ListFormat format =
        new ListFormat(
            layouts,
            job.list().encoding(),
            job.match(),
            job.emit().isEntries() ? ListFormat.Wanted.ENTRIES : ListFormat.Wanted.PROBES);
    // Spark may broadcast a small list. How large a compressed one is, nobody knows.
    OptionalLong size =
        files.weight() == files.bytes() ? OptionalLong.of(2 * files.bytes()) : OptionalLong.empty();
    this.list =
        new Scan(
            context.engine(),
            new Scan.Source("list", files, format, context.engine().taskBytes(), size),
            context.input(),
            context.workFolder());
  }

  @Override
  public Optional<Scan> list() {
    return Optional.of(list);
  }

  /** A bad list fails the run here, before any of the JSON is read. */
  @Override
  public void prepare() throws IOException {
    try (Watch watch = new Watch(context.engine(), list, context.terminal())) {
      if (job.filtered()) {
        filter =
            watch
                .during(() -> FilterBuilder.build(list, context.engine().smallestHeap()))
                .map(context.engine().context()::broadcast)
                .orElse(null);
      }
      watch.during(list::finish);
    }
  }

  @Override
  public RowShape shape() {
    return new CandidateShape(job.key(), job.match(), job.emit(), filter);
  }

  @Override
  public Result result(Strategy strategy, Rows candidates) {
    SparkSession spark = context.engine().spark();
    Intersection intersection =
        switch (strategy) {
          case RDD ->
              new RddIntersect(spark, candidates.rdd(), list.rdd(), context.engine().reducers());
          case DATAFRAME -> new DataFrameIntersect(candidates.dataFrame(), list.dataFrame());
          case DATASET -> new DatasetIntersect(candidates.dataFrame(), list.dataFrame());
          case SQL -> new SqlIntersect(candidates.dataFrame(), list.dataFrame());
        };
    Emit emit = job.emit();
    Dataset<Row> rows =
        switch (emit) {
          case KEYS ->
              oneLineEach(
                  job.match() == Match.EXACT ? intersection.sharedProbes() : intersection.keys());
          case ENTRIES, UNMATCHED_ENTRIES -> intersection.entries(emit);
          case RECORDS, UNMATCHED_RECORDS ->
              job.match() == Match.DOMAIN
                  ? intersection.recordsByAnyProbe(emit)
                  : intersection.records(emit);
        };
    boolean lookedUp = !emit.isEntries() && !(emit.isRecords() && job.match() == Match.DOMAIN);
    return new Result(
        rows.toDF(emit.column()),
        job.storedAs(),
        List.of(),
        0,
        JoinSettings.of(context.engine(), list.ledger().total(), emit, lookedUp));
  }

  /** In a text file a key must stay one line, so a break inside it is written as a URL would. */
  private Dataset<Row> oneLineEach(Dataset<Row> keys) {
    if (job.storedAs() != OutputFormat.TEXT) {
      return keys;
    }
    Column key = functions.replace(col(keys.columns()[0]), lit("\n"), lit("%0A"));
    return keys.select(functions.replace(key, lit("\r"), lit("%0D")));
  }

  @Override
  public void review(Review review) {
    Counts input = review.input();
    long keyless = input.tally(CandidateShape.KEYLESS);
    if (keyless > 0 && keyless == input.accepted()) {
      throw review.fields().failure("No record has a value for the key " + job.keyText() + ".");
    }
    if (keyless > 0) {
      review.notes().add("Records with no key, which match nothing: " + Words.number(keyless));
    }
    describeList(review);
    ObjectNode details = review.details().putObject("intersect");
    details.put("records_without_key", keyless);
    details.put("candidates", input.tally(CandidateShape.PASSED));
    details.put("filter_bytes", filter == null ? 0 : filter.value().bytes());
    details.put(
        "filter_bits_per_key",
        filter == null
            ? 0
            : 8.0 * filter.value().bytes() / Math.max(1, list.ledger().total().accepted()));

    long matchless =
        switch (job.emit()) {
          case UNMATCHED_RECORDS -> input.accepted();
          case UNMATCHED_ENTRIES -> list.ledger().total().accepted();
          default -> 0;
        };
    if (job.match() == Match.EXACT && review.outputRows() == matchless) {
      review.observations().exampleKey().ifPresent(key -> suggestLoose(key, review.notes()));
    }
  }

  private void describeList(Review review) {
    Counts counts = list.finish();
    long empty = counts.tally(ListFormat.EMPTY_URLS);
    ObjectNode details = review.details().putObject("list");
    details.put("rows", counts.accepted() + counts.rejected() + empty);
    details
        .put("accepted", counts.accepted())
        .put("rejected", counts.rejected())
        .put("empty", empty);
    details.put("files", layouts.size()).put("bytes", counts.bytes());
    review
        .notes()
        .add(
            "List: "
                + Words.count(counts.accepted(), "URL")
                + ", "
                + Words.count(empty, "empty cell")
                + ", "
                + Words.count(counts.rejected(), "rejected row"));
    Map<String, List<String>> filesByLayout = new LinkedHashMap<>();
    for (ListLayout layout : layouts) {
      filesByLayout
          .computeIfAbsent(layout.describe(), text -> new ArrayList<>())
          .add(layout.file());
    }
    filesByLayout.forEach(
        (layout, files) -> review.notes().add(Words.some(files, 3) + ": " + layout));
  }

  private void suggestLoose(String key, List<String> notes) {
    list.ledger()
        .observations()
        .exampleKey()
        .ifPresent(
            listed ->
                notes.add(
                    "Nothing matched. A key in the JSON is \""
                        + key
                        + "\", and one in the list is \""
                        + listed
                        + "\". --match loose ignores the scheme, www. and trailing slashes."));
  }

  @Override
  public void close() {
    if (filter != null) {
      filter.destroy();
    }
  }
}
