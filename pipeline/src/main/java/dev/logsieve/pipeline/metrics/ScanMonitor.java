package dev.logsieve.pipeline.metrics;

import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.scan.Scan;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.files.FileBytes;
import dev.logsieve.reader.scan.Counts;
import java.io.IOException;
import java.io.PrintStream;
import java.text.DecimalFormat;
import java.util.List;
import java.util.Optional;
import java.util.Timer;
import java.util.TimerTask;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Follows a scan while Spark runs it: draws its progress, and stops Spark once the run must fail.
 */
public final class ScanMonitor implements AutoCloseable {
  private static final int PERIOD_MILLIS = 250;
  private static final int BAR_WIDTH = 79;

  private final Engine engine;
  private final Scan scan;
  private final List<Scan> all;
  private final @Nullable PrintStream terminal;
  private final @Nullable ProgressBar bar;
  private final long readBefore = FileBytes.readInThisJvm();
  private final Timer timer = new Timer("logsieve-monitor", true);
  private boolean closed;

  /**
   * Starts to follow one reading.
   *
   * @param all the scan of each job that shares it
   * @param terminal null where no bar is wanted
   */
  public ScanMonitor(Engine engine, List<Scan> all, @Nullable PrintStream terminal) {
    this.engine = engine;
    this.scan = all.get(0);
    this.all = all;
    this.terminal = terminal;
    this.bar = terminal == null ? null : bar(scan.source(), terminal);
    TimerTask look =
        new TimerTask() {
          @Override
          public void run() {
            look();
          }
        };
    timer.schedule(look, PERIOD_MILLIS, PERIOD_MILLIS);
  }

  private static ProgressBar bar(Scan.Source source, PrintStream terminal) {
    return new ProgressBarBuilder()
        .setTaskName(source.name())
        .setInitialMax(source.listing().bytes())
        .setUnit(" MiB", 1 << 20)
        .showSpeed(new DecimalFormat("0"))
        .setStyle(ProgressBarStyle.ASCII)
        .setUpdateIntervalMillis(PERIOD_MILLIS)
        .continuousUpdate()
        .setConsumer(
            new DelegatingProgressBarConsumer(line -> terminal.print("\r" + line), BAR_WIDTH))
        .build();
  }

  private synchronized void look() {
    if (closed) {
      return;
    }
    if (bar != null) {
      // The ledger hears of a split when it ends; embedded Spark can be followed inside one.
      long read =
          Math.max(scan.ledger().sum(Counts::bytes), FileBytes.readInThisJvm() - readBefore);
      bar.stepTo(Math.min(read, bar.getMax()));
    }
    if (all.stream().anyMatch(Scan::mustFail)) {
      engine.context().cancelAllJobs();
    }
  }

  /** Runs Spark work. If that fails because of what the scan found, the scan's reason is thrown. */
  public <T> T during(IOSupplier<T> work) throws IOException {
    try {
      return work.get();
    } catch (Exception failure) {
      Optional<UserException> reason = scan.failure();
      if (reason.isPresent()) {
        throw reason.get();
      }
      throw failure;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    timer.cancel();
    if (bar != null && terminal != null) {
      bar.close();
      terminal.print("\r" + " ".repeat(BAR_WIDTH) + "\r");
    }
  }
}
