package dev.logsieve.reader.scan;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** Gets an object on the driver through a Spark API that takes only text. */
final class Handover<T> {
  private final Map<String, T> waiting = new ConcurrentHashMap<>();

  /** Calls {@code use} with an id under which {@link #get} finds the value meanwhile. */
  <R> R lend(T value, Function<String, R> use) {
    String id = UUID.randomUUID().toString();
    waiting.put(id, value);
    try {
      return use.apply(id);
    } finally {
      waiting.remove(id);
    }
  }

  T get(String id) {
    return requireNonNull(waiting.get(id), "nothing is being handed over under this id");
  }
}
