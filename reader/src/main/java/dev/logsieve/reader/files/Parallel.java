package dev.logsieve.reader.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.io.function.IOFunction;
import org.apache.commons.io.function.IOSupplier;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.security.UserGroupInformation;

/** Threads for many calls to a file system, each of which mostly waits for its answer. */
public final class Parallel implements AutoCloseable {
  private static final int THREADS = 64;

  private final UserGroupInformation user;
  private final ExecutorService threads =
      Executors.newFixedThreadPool(
          THREADS,
          new BasicThreadFactory.Builder().namingPattern("logsieve-files-%d").daemon(true).build());

  /** The calls are made as the current Hadoop user, whom a new thread need not inherit. */
  Parallel() throws IOException {
    user = UserGroupInformation.getCurrentUser();
  }

  /** The results in the order of the items. It throws what the first call to fail threw. */
  public static <T, R> List<R> map(Collection<T> items, IOFunction<T, R> call) throws IOException {
    try (Parallel parallel = new Parallel()) {
      List<R> results = new ArrayList<>();
      for (IOSupplier<R> result :
          items.stream().map(item -> parallel.start(() -> call.apply(item))).toList()) {
        results.add(result.get());
      }
      return results;
    }
  }

  /** As {@link #map}, for calls that return nothing. */
  public static <T> void forEach(Collection<T> items, IOConsumer<T> call) throws IOException {
    map(
        items,
        item -> {
          call.accept(item);
          return item;
        });
  }

  /** Starts a call. What it gives waits for the result, or throws what the call threw. */
  <T> IOSupplier<T> start(IOSupplier<T> call) {
    PrivilegedExceptionAction<T> action = call::get;
    Future<T> result = threads.submit(() -> user.doAs(action));
    return () -> {
      try {
        return result.get();
      } catch (ExecutionException failed) {
        return ExceptionUtils.rethrow(failed.getCause());
      } catch (InterruptedException interrupted) {
        Thread.currentThread().interrupt();
        throw new InterruptedIOException("stopped while waiting for the file system");
      }
    };
  }

  /** Drops the calls that are not done. */
  @Override
  public void close() {
    threads.shutdownNow();
  }
}
