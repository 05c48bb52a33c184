package dev.logsieve.reader.pushdown;

import dev.logsieve.reader.rows.FieldPath;
import dev.logsieve.reader.scan.BatchScan;
import dev.logsieve.reader.spark.SparkInternals;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.expressions.aggregate.Aggregation;
import org.apache.spark.sql.connector.expressions.filter.Predicate;
import org.apache.spark.sql.connector.read.LocalScan;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.SupportsPushDownAggregates;
import org.apache.spark.sql.connector.read.SupportsPushDownFilters;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.connector.read.SupportsPushDownV2Filters;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/**
 * Agrees with Spark's optimizer on the columns that a scan reads, and on the filters and the
 * aggregate that it takes over. Spark offers an aggregate only if no filter is left for it to
 * apply.
 *
 * <p>Spark applies the filters that it offered before all others, which could move a cast ahead of
 * the test that guards it. So the scan must be offered only filters that cannot fail, and there is
 * a subclass for ANSI mode and one for the other. Spark can fail while it translates an aggregate,
 * so only the builders for an approved aggregate have the interface for one.
 */
public abstract sealed class PushdownBuilder implements SupportsPushDownRequiredColumns {
  private final Capabilities can;
  private final Translator translator;
  private final Function<Agreed, Scan> scans;
  private final List<Predicate> offered = new ArrayList<>();
  private final Set<Formula> filters = new LinkedHashSet<>();
  private List<Grouping> groupings = List.of();
  private StructType required;

  /**
   * What the scan can offer.
   *
   * @param takesWork whether it may take over filters and aggregates
   * @param isApproved whether {@link PushdownRule} has approved the aggregate above the scan
   * @param mergesGroups whether it gives each group once, so that Spark needs no aggregate of its
   *     own
   */
  public record Capabilities(
      StructType columns, boolean takesWork, boolean isApproved, boolean mergesGroups) {
    public Capabilities(StructType columns, boolean takesWork, boolean isApproved) {
      this(columns, takesWork, isApproved, false);
    }
  }

  /**
   * What was agreed.
   *
   * @param columns what to decode: those that Spark asked for, and those that the work needs
   * @param offered every filter that Spark offered, taken or not
   */
  public record Agreed(StructType columns, List<Predicate> offered, Pushdown work) {}

  /** Outside ANSI mode, Spark offers no cast or arithmetic that can fail. */
  private static sealed class WithAllFilters extends PushdownBuilder
      implements SupportsPushDownV2Filters {
    private Predicate[] taken = {};

    WithAllFilters(Capabilities can, Function<Agreed, Scan> scans) {
      super(can, scans);
    }

    @Override
    public Predicate[] pushPredicates(Predicate[] all) {
      taken = Stream.of(all).filter(this::offer).toArray(Predicate[]::new);
      return ArrayUtils.removeElements(all, taken);
    }

    @Override
    public Predicate[] pushedPredicates() {
      return taken;
    }
  }

  /** For ANSI mode. Through the older interface, Spark offers only comparisons with constants. */
  private static sealed class WithSimpleFilters extends PushdownBuilder
      implements SupportsPushDownFilters {
    private Filter[] taken = {};

    WithSimpleFilters(Capabilities can, Function<Agreed, Scan> scans) {
      super(can, scans);
    }

    @Override
    public Filter[] pushFilters(Filter[] all) {
      taken =
          Stream.of(all)
              .filter(filter -> SparkInternals.toPredicate(filter).map(this::offer).orElse(false))
              .toArray(Filter[]::new);
      return ArrayUtils.removeElements(all, taken);
    }

    @Override
    public Filter[] pushedFilters() {
      return taken;
    }
  }

  private static final class WithAllFiltersAndAggregate extends WithAllFilters
      implements SupportsPushDownAggregates {
    WithAllFiltersAndAggregate(Capabilities can, Function<Agreed, Scan> scans) {
      super(can, scans);
    }
  }

  private static final class WithSimpleFiltersAndAggregate extends WithSimpleFilters
      implements SupportsPushDownAggregates {
    WithSimpleFiltersAndAggregate(Capabilities can, Function<Agreed, Scan> scans) {
      super(can, scans);
    }
  }

  /** Gives the single row of an aggregate with no groups, when the input has no split. */
  private record NoRecords(Grouping grouping) implements LocalScan {
    @Override
    public InternalRow[] rows() {
      return new InternalRow[] {grouping.totalsOfNothing()};
    }

    @Override
    public StructType readSchema() {
      return grouping.schema();
    }
  }

  private PushdownBuilder(Capabilities can, Function<Agreed, Scan> scans) {
    this.can = can;
    this.translator = new Translator(can.columns);
    this.scans = scans;
    this.required = can.columns;
  }

  public static ScanBuilder of(Capabilities can, boolean isAnsi, Function<Agreed, Scan> scans) {
    if (can.takesWork && can.isApproved) {
      return isAnsi
          ? new WithSimpleFiltersAndAggregate(can, scans)
          : new WithAllFiltersAndAggregate(can, scans);
    }
    return isAnsi ? new WithSimpleFilters(can, scans) : new WithAllFilters(can, scans);
  }

  /** Returns whether the scan takes the filter over. */
  final boolean offer(Predicate filter) {
    offered.add(filter);
    Optional<Formula> formula = can.takesWork ? translator.formula(filter) : Optional.empty();
    formula.ifPresent(filters::add);
    return formula.isPresent();
  }

  /** Returns whether the scan would work out the final totals. */
  public final boolean supportCompletePushDown(Aggregation aggregation) {
    return can.mergesGroups
        && translator.grouping(aggregation).filter(Grouping::hasKeys).isPresent();
  }

  /** Returns whether the scan works out the totals, be they partial or final. */
  public final boolean pushAggregation(Aggregation aggregation) {
    groupings = translator.grouping(aggregation).stream().toList();
    return !groupings.isEmpty();
  }

  @Override
  public void pruneColumns(StructType wanted) {
    required = wanted;
  }

  @Override
  public Scan build() {
    Pushdown work = new Pushdown(filters, groupings);
    StructType columns = groupings.isEmpty() ? required : new StructType();
    for (FieldPath field : work.fields()) {
      columns = withField(can.columns, columns, field.keys());
    }
    Scan scan = scans.apply(new Agreed(columns, offered, work));
    boolean lacksItsRow =
        groupings.stream().anyMatch(grouping -> grouping.keys().isEmpty())
            && scan instanceof BatchScan batch
            && batch.tasks().stream().allMatch(task -> task.splits().isEmpty());
    return lacksItsRow ? new NoRecords(groupings.get(0)) : scan;
  }

  /** Adds a field to a part of the declared columns, in their order. */
  private static StructType withField(StructType declared, StructType part, List<String> keys) {
    Set<String> names = Set.copyOf(List.of(part.fieldNames()));
    List<StructField> fields = new ArrayList<>();
    for (StructField field : declared.fields()) {
      boolean isInPart = names.contains(field.name());
      if (!field.name().equals(keys.get(0))) {
        if (isInPart) {
          fields.add(part.apply(field.name()));
        }
      } else if (field.dataType() instanceof StructType struct) {
        StructType inner =
            isInPart ? (StructType) part.apply(field.name()).dataType() : new StructType();
        fields.add(
            DataTypes.createStructField(
                field.name(), withField(struct, inner, keys.subList(1, keys.size())), true));
      } else {
        fields.add(field);
      }
    }
    return DataTypes.createStructType(fields);
  }
}
