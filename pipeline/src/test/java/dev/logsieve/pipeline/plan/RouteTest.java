package dev.logsieve.pipeline.plan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.job.FinishedRows;
import dev.logsieve.pipeline.job.RowDemand;
import dev.logsieve.pipeline.job.RowDemand.Volume;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class RouteTest {
  private static final FinishedRows ALL = FinishedRows.every(false, 1);
  private static final FinishedRows MOST = FinishedRows.every(true, 1);
  private static final Route DIRECT = new Route.Direct();
  private static final Route SPOOLED = new Route.Spooled();
  private static final RowDemand FEW = RowDemand.of(Volume.FEW_LINES);
  private static final RowDemand SOME = RowDemand.of(Volume.SOME_FIELDS);
  private static final RowDemand READS_TWICE =
      new RowDemand(Volume.WHOLE_LINES, Optional.empty(), false);

  private static RowDemand finishing(FinishedRows rows) {
    return new RowDemand(Volume.SOME_FIELDS, Optional.of(rows), true);
  }

  private static List<Route> routes(RowDemand... jobs) {
    return Route.choose(List.of(jobs), Collections.nCopies(jobs.length, 1L));
  }

  @Test
  void aJobThatIsAloneReadsDirectly() {
    assertThat(routes(READS_TWICE)).containsExactly(DIRECT);
    assertThat(routes(finishing(ALL))).containsExactly(DIRECT);
    assertThat(routes(finishing(MOST))).containsExactly(new Route.Files(MOST, Optional.of(DIRECT)));
  }

  @Test
  void theJobThatWouldCostMostToSpoolReadsDirectly() {
    assertThat(routes(FEW, SOME, READS_TWICE)).containsExactly(SPOOLED, DIRECT, SPOOLED);
    assertThat(Route.choose(List.of(SOME, SOME), List.of(2L, 9L))).containsExactly(SPOOLED, DIRECT);
    assertThat(routes(READS_TWICE, READS_TWICE)).containsOnly(SPOOLED);
  }

  @Test
  void finishedRowsNeedNoSpool() {
    assertThat(routes(finishing(ALL), FEW))
        .containsExactly(new Route.Files(ALL, Optional.empty()), DIRECT);
    assertThat(routes(finishing(MOST), RowDemand.of(Volume.WHOLE_LINES)))
        .containsExactly(new Route.Files(MOST, Optional.of(SPOOLED)), DIRECT);
  }
}
