package dev.logsieve.aggregate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.logsieve.pipeline.expression.Expressions;
import dev.logsieve.pipeline.output.write.OutputFormat;
import dev.logsieve.pipeline.scan.TypeSettings;
import dev.logsieve.reader.json.TimeFormat;
import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.rows.Schemas;
import java.time.ZoneOffset;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

class LocalAggregationTest {
  private static Aggregation query(long memory) {
    StructType schema = Schemas.parse("n BIGINT");
    Expressions parser = new Expressions(schema, ZoneOffset.UTC);
    return Aggregation.of(
        new AggregateJob(
            null,
            new TypeSettings(schema, FolderColumns.NONE, TimeFormat.UTC, false),
            parser.groups("n"),
            parser.metrics("count(*)"),
            List.of(),
            OutputFormat.CSV,
            memory));
  }

  @Test
  void handsGroupsOnBeforeItHasReadThePartition() {
    AtomicLong read = new AtomicLong();
    Iterator<Row> endless =
        Stream.generate(() -> RowFactory.create(read.incrementAndGet())).iterator();
    LocalAggregation partials = new LocalAggregation(endless, query(100_000));
    for (int count = 0; count < 10_000; count++) {
      partials.next();
    }
    assertThat(read.get()).isBetween(10_000L, 11_000L);
  }

  @Test
  void aFailureToReadIsThrownAndNotAnEmptyResult() {
    Iterator<Row> broken =
        Stream.<Row>generate(
                () -> {
                  throw new IllegalStateException("no parser");
                })
            .iterator();
    assertThatThrownBy(() -> new LocalAggregation(broken, query(100_000)).hasNext())
        .hasMessage("no parser");
  }
}
