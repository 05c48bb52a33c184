package dev.logsieve.reader.scan;

import org.apache.spark.sql.connector.metric.CustomMetric;
import org.apache.spark.sql.connector.metric.CustomSumMetric;
import org.apache.spark.sql.connector.metric.CustomTaskMetric;

/** The counts that Spark's UI shows on a scan. Spark makes each metric's class by its name. */
public final class ScanMetrics {
  private ScanMetrics() {}

  /** Blank and rejected ones too. */
  public static final class LinesRead extends CustomSumMetric {
    @Override
    public String name() {
      return "lines";
    }

    @Override
    public String description() {
      return "lines read";
    }
  }

  /** Whether they fail the scan, or are kept. */
  public static final class LinesRejected extends CustomSumMetric {
    @Override
    public String name() {
      return "rejects";
    }

    @Override
    public String description() {
      return "lines rejected";
    }
  }

  private record Value(String name, long value) implements CustomTaskMetric {}

  static CustomMetric[] supported() {
    return new CustomMetric[] {new LinesRead(), new LinesRejected()};
  }

  static CustomTaskMetric[] values(long lines, long rejected) {
    return new CustomTaskMetric[] {new Value("lines", lines), new Value("rejects", rejected)};
  }
}
