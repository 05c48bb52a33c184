package dev.logsieve.reader.pushdown;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.rows.FolderColumns;
import dev.logsieve.reader.scan.Cell;
import dev.logsieve.reader.scan.DecodedRow;
import java.math.BigInteger;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.connector.expressions.Expressions;
import org.apache.spark.sql.connector.expressions.LiteralValue;
import org.apache.spark.sql.connector.expressions.aggregate.AggregateFunc;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.aggregate.Sum;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Goes from what Spark offers a data source to values and totals, with no Spark session. */
class FormulaTest {
  private static final StructType COLUMNS = StructType.fromDDL("k BIGINT, n BIGINT");
  private static final Expression K = Expressions.column("k");
  private static final Expression N = Expressions.column("n");

  private final DecodedRow row = new DecodedRow(COLUMNS);
  private final Evaluator evaluator = new Evaluator(row, COLUMNS);
  private final Translator translator = new Translator(COLUMNS);

  private static Predicate call(String name, Expression... operands) {
    return new Predicate(name, operands);
  }

  private void read(Long k, Long n) {
    row.cell(0).set(k);
    row.cell(1).set(n);
    evaluator.run();
  }

  @ParameterizedTest
  @CsvSource({
    "=, false true false",
    "<>, true false true",
    "<, true false false",
    "<=, true true false",
    ">, false false true",
    ">=, false true true"
  })
  void aComparisonWithNullIsNullAlsoUnderNot(String symbol, String expected) {
    Cell plain = evaluator.cellOf(translator.formula(call(symbol, K, N)).orElseThrow());
    Cell negated =
        evaluator.cellOf(translator.formula(call("NOT", call(symbol, K, N))).orElseThrow());
    List<String> results = new ArrayList<>();
    for (long k = 1; k <= 3; k++) {
      read(k, 2L);
      results.add(String.valueOf(plain.get()));
      assertThat(negated.isTrue()).isEqualTo(plain.isFalse());
    }
    assertThat(String.join(" ", results)).isEqualTo(expected);
    read(null, 2L);
    assertThat(List.of(plain, negated)).allMatch(Cell::isNull);
  }

  @Test
  void whatIsNotCertainIsLeftToSpark() {
    assertThat(translator.formula(call("=", K, Expressions.literal(1.5)))).isEmpty();
    assertThat(translator.formula(call("IS_NULL", Expressions.column("K")))).isEmpty();
    assertThat(translator.formula(call("IN", K, N))).isEmpty();
    assertThat(
            translator.grouping(
                new Aggregation(new AggregateFunc[] {new Sum(N, true)}, new Expression[] {K})))
        .isEmpty();
  }

  /** The smallest memory holds a few groups, so most are flushed many times. */
  @ParameterizedTest
  @ValueSource(longs = {1 << 10, 1 << 16, 1 << 24})
  void partialSumsAddUpWhateverTheMemory(long memory) {
    Grouping grouping =
        translator
            .grouping(
                new Aggregation(new AggregateFunc[] {new Sum(N, false)}, new Expression[] {K}))
            .orElseThrow();
    Map<Long, BigInteger> actual = new HashMap<>();
    EntryWriter writer = new EntryWriter(grouping, evaluator);
    PreAggregator groups =
        new PreAggregator(
            grouping,
            memory,
            memory,
            entries ->
                entries.forEachRow(
                    2,
                    group -> {
                      if (!group.isNullAt(1)) {
                        actual.merge(
                            group.isNullAt(0) ? null : group.getLong(0),
                            BigInteger.valueOf(group.getLong(1)),
                            BigInteger::add);
                      }
                    }));
    Map<Long, BigInteger> expected = new HashMap<>();
    Random random = new Random(memory);
    for (int count = 0; count < 20_000; count++) {
      Long k = random.nextInt(50) == 0 ? null : (long) random.nextInt(3000);
      long n = random.nextInt(20) == 0 ? random.nextLong() : random.nextInt(100);
      read(k, n);
      groups.add(writer);
      expected.merge(k, BigInteger.valueOf(n), BigInteger::add);
    }
    groups.flush();
    assertThat(actual).isEqualTo(expected);
  }

  @Test
  void aFolderIsSkippedOnlyIfNoRowInItCanPass() {
    Predicate inFolder = call("=", K, Expressions.literal(1L));
    Predicate inRecord = call("=", N, Expressions.literal(1L));
    assertThat(mayMatch(inFolder)).containsExactly("k=1", "other");
    assertThat(mayMatch(call("NOT", inFolder))).containsExactly("k=2", "other");
    assertThat(mayMatch(call("AND", inRecord, inFolder))).containsExactly("k=1", "other");
    assertThat(mayMatch(call("OR", inRecord, inFolder))).hasSize(4);
  }

  @Test
  void aFolderIsSkippedByADecimalToo() {
    Predicate less =
        call("<", K, new LiteralValue<>(Decimal.apply("2.0"), DataTypes.createDecimalType(3, 1)));
    FolderFilter folders =
        new FolderFilter(FolderColumns.parse("k DECIMAL(3,1)", ZoneOffset.UTC), List.of(less));
    assertThat(Stream.of("/k=1.5", "/k=10").map(Path::new).map(folders::mayMatch))
        .containsExactly(true, false);
  }

  private static List<String> mayMatch(Predicate filter) {
    FolderFilter folders =
        new FolderFilter(FolderColumns.parse("k BIGINT", ZoneOffset.UTC), List.of(filter));
    return Stream.of("k=1", "k=2", "k=__HIVE_DEFAULT_PARTITION__", "other")
        .filter(name -> folders.mayMatch(new Path("/logs/" + name)))
        .toList();
  }
}
