package dev.logsieve.pipeline.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.pipeline.LocalSpark;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InternalRowsTest extends LocalSpark {
  @ParameterizedTest
  @CsvSource({"true, UTC", "false, Asia/Kolkata"})
  void collectGivesTheRowsThatSparkWould(String hasInstants, String zone) {
    Dataset<Row> rows =
        ENGINE
            .session(
                Map.of(
                    "spark.sql.datetime.java8API.enabled",
                    hasInstants,
                    "spark.sql.session.timeZone",
                    zone))
            .spark()
            .range(0, 200, 1, 3)
            .selectExpr(
                "id",
                "if(id % 3 = 0, null, concat('é', id))",
                "hash(id) / 7",
                "float(id)",
                "CAST(hash(id) / 100 AS DECIMAL(24, 3))",
                "id % 2 = 0",
                "null",
                "date_from_unix_date(hash(id) % 40000)",
                "timestamp_micros(xxhash64(id) DIV 5000)",
                "CAST(timestamp_seconds(id) AS TIMESTAMP_NTZ)",
                "make_dt_interval(int(id))",
                "make_ym_interval(int(id))")
            .orderBy("id")
            .limit(101);

    assertThat(InternalRows.collect(rows)).hasSize(101).isEqualTo(rows.collectAsList());
  }
}
