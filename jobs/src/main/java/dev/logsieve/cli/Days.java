package dev.logsieve.cli;

import static dev.logsieve.pipeline.job.JobType.RANGE;

import dev.logsieve.pipeline.console.Console;
import dev.logsieve.pipeline.engine.Engine;
import dev.logsieve.pipeline.error.Abort;
import dev.logsieve.pipeline.error.Failure;
import dev.logsieve.pipeline.execution.Pipeline;
import dev.logsieve.pipeline.job.JobType;
import dev.logsieve.pipeline.plan.Request;
import dev.logsieve.pipeline.scan.InputSettings;
import dev.logsieve.pipeline.settings.Settings;
import dev.logsieve.reader.error.Messages;
import dev.logsieve.reader.error.Secrets;
import dev.logsieve.reader.error.UserException;
import dev.logsieve.reader.error.Values;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.collections4.ListUtils;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.slf4j.LoggerFactory;

/**
 * A range of dates. Its days run one after another in one Spark application, each as it would
 * alone.
 */
final class Days {

  private static final int MOST_DAYS = 1000;

  private Days() {}

  static boolean isRange(Settings settings) {
    return settings.texts(JobType.DATE).stream().anyMatch(date -> date.contains(RANGE));
  }

  /** {@code requests} checks a day's settings, and says what they ask for. */
  static void run(
      Settings settings, Function<Settings, Request> requests, Console console, Abort abort) {
    List<LocalDate> days = days(String.join(", ", settings.texts(JobType.DATE)));
    Request first = requests.apply(settings.onDay(days.get(0)));
    checkDated(first, settings.onDay(days.get(0).plusDays(1)));
    Map<LocalDate, UserException.Kind> failures = new LinkedHashMap<>();
    Engine shared = first.startEngine(abort);
    try (shared) {
      for (LocalDate day : days) {
        if (!abort.beginPart(failures.isEmpty() && day.equals(days.get(days.size() - 1)))) {
          throw UserException.environment("Stopped before " + day + ".", "Run the rest again.");
        }
        run(day, () -> requests.apply(settings.onDay(day)), console, abort)
            .ifPresent(kind -> failures.put(day, kind));
      }
    }
    if (!failures.isEmpty()) {
      throw summary(failures, days.size());
    }
  }

  /** Returns the kind of the day's failure, or nothing if it was published. */
  private static Optional<UserException.Kind> run(
      LocalDate day, Supplier<Request> request, Console console, Abort abort) {
    console.out().println(day);
    try {
      Pipeline.run(request.get(), console, abort);
      return Optional.empty();
    } catch (Throwable thrown) {
      LoggerFactory.getLogger(Days.class).info(Secrets.mask(ExceptionUtils.getStackTrace(thrown)));
      Failure failure = Failure.of(thrown);
      abort.unlessAborted(
          () -> {
            console.out().println("Failed with status " + failure.status().code() + ".");
            console.err().println("logsieve: " + day + ": " + failure.message());
          });
      return Optional.of(UserException.kindOf(thrown));
    }
  }

  private static List<LocalDate> days(String range) {
    try {
      LocalDate first = Values.date(StringUtils.substringBefore(range, RANGE).strip());
      LocalDate last = Values.date(StringUtils.substringAfter(range, RANGE).strip());
      if (last.isBefore(first)) {
        throw new IllegalArgumentException("'" + range + "' runs backwards");
      }
      if (ChronoUnit.DAYS.between(first, last) >= MOST_DAYS) {
        throw Values.wrong(range, "a range of 1 to " + Messages.number(MOST_DAYS) + " days");
      }
      return first.datesUntil(last.plusDays(1)).toList();
    } catch (IllegalArgumentException wrong) {
      throw UserException.usage(
          "The date is wrong: " + wrong.getMessage() + ".",
          "Give the first day and then the last, as in --date 2026-12-01..2026-12-30.");
    }
  }

  /**
   * Refuses a path with no date in it. Every day would count the same lines, or replace the day
   * before.
   */
  private static void checkDated(Request day, Settings nextDay) {
    List<String> keys = new ArrayList<>(List.of(InputSettings.PATH.key()));
    day.jobs().forEach(job -> keys.add(job.name() + ".output"));
    List<String> undated = new ArrayList<>();
    for (String key : keys) {
      for (String path : ListUtils.intersection(day.settings().texts(key), nextDay.texts(key))) {
        undated.add("\n  " + key + " = " + path);
      }
    }
    if (!undated.isEmpty()) {
      throw UserException.usage(
          "Over a range of dates, these would be the same on every day:" + String.join("", undated),
          "Put ${date} in each: in the settings file, or in a flag with single quotes around it. A"
              + " --set value is literal text.");
    }
  }

  /** The failure of the whole range, which has the status of the first day that failed. */
  private static UserException summary(Map<LocalDate, UserException.Kind> failures, int days) {
    String problem =
        failures.size()
            + " of "
            + Messages.count(days, "day")
            + " failed: "
            + Messages.some(failures.keySet().stream().map(LocalDate::toString).toList(), 50)
            + ".";
    String remedy =
        "Each has its message above." + (failures.size() < days ? " The other days are done." : "");
    return new UserException(failures.values().iterator().next(), problem, remedy);
  }
}
