package dev.logsieve.table;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.apache.commons.lang3.StringUtils;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random things happen to a landing folder and its table. After each run that succeeds, the table
 * must have every whole record that any such run could see, once.
 */
class IncrementalModelTest extends IncrementalSandbox {
  private static final int STEPS = 70;

  /** The whole records of each file. */
  private final Map<String, List<Integer>> files = new TreeMap<>();

  /**
   * The files that are still written to, each with the part of its last line that is not written
   * yet.
   */
  private final Map<String, String> live = new TreeMap<>();

  private final Deque<Loaded> history = new ArrayDeque<>();
  private final List<String> steps = new ArrayList<>();
  private Set<Integer> expected = new TreeSet<>();
  private Random random;
  private int count;

  /** A snapshot that can still be rolled back to. */
  private record Loaded(long snapshot, Set<Integer> records) {}

  /** A catalog whose next commit fails, either before or after it has taken effect. */
  public static final class FailingCatalog extends HadoopCatalog {
    static final AtomicReference<Boolean> LANDS = new AtomicReference<>();

    @Override
    protected TableOperations newTableOps(TableIdentifier name) {
      TableOperations real = super.newTableOps(name);
      InvocationHandler handler =
          (proxy, method, arguments) -> {
            Boolean lands = method.getName().equals("commit") ? LANDS.getAndSet(null) : null;
            try {
              Object result = Boolean.FALSE.equals(lands) ? null : method.invoke(real, arguments);
              if (lands != null) {
                throw new IllegalStateException("connection reset");
              }
              return result;
            } catch (InvocationTargetException failure) {
              throw failure.getCause();
            }
          };
      return (TableOperations)
          Proxy.newProxyInstance(
              getClass().getClassLoader(), new Class<?>[] {TableOperations.class}, handler);
    }
  }

  static LongStream seeds() {
    return LongStream.range(0, Long.getLong("logsieve.seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableHasEachRecordOnce(long seed) throws Exception {
    random = new Random(seed);
    startLog(newName());
    loadAndCompare();
    for (int step = 0; step < STEPS; step++) {
      if (random.nextInt(5) < 3) {
        changeAFile();
      } else {
        loadOrChangeTheTable();
      }
    }
    loadAndCompare();
  }

  private String newName() {
    return "log-" + random.nextInt(1000) + "-" + count++;
  }

  private String any(Set<String> names) {
    return List.copyOf(names).get(random.nextInt(names.size()));
  }

  private void startLog(String name) throws IOException {
    write("landing/" + name, "");
    files.put(name, new ArrayList<>());
    live.put(name, "");
    grow(name);
  }

  /** Some lines are long enough to carry a file past the head by which it is known. */
  private void grow(String name) throws IOException {
    StringBuilder text = new StringBuilder(live.put(name, ""));
    if (!text.isEmpty()) {
      files.get(name).add(Integer.parseInt(StringUtils.getDigits(text.toString())));
    }
    for (int left = 1 + random.nextInt(4); left > 0; left--) {
      int n = count++;
      String start = json("{'pad':'" + "x".repeat(random.nextBoolean() ? 5 : 1500));
      String end = json("','n':" + n + "}\n");
      text.append(start);
      if (left == 1 && !files.get(name).isEmpty() && random.nextInt(3) == 0) {
        live.put(name, end);
      } else {
        text.append(end);
        files.get(name).add(n);
      }
    }
    append(name, text.toString());
  }

  private String copy(String name, boolean packed) throws IOException {
    String copy = newName();
    byte[] bytes = Files.readAllBytes(landed(name));
    write(
        "landing/" + copy,
        packed && (bytes.length == 0 || bytes[0] == '{') ? gzip(new String(bytes, UTF_8)) : bytes);
    files.put(copy, new ArrayList<>(files.get(name)));
    return copy;
  }

  private void delete(String name) throws IOException {
    Files.delete(landed(name));
    files.remove(name);
    live.remove(name);
  }

  private void changeAFile() throws IOException {
    String action =
        live.isEmpty()
            ? "start"
            : oneOf(
                "start",
                "append",
                "append",
                "append",
                "rename",
                "copytruncate",
                "compress",
                "redeliver",
                "delete");
    String name =
        action.equals("start")
            ? newName()
            : any(
                action.equals("append") || action.equals("copytruncate")
                    ? live.keySet()
                    : files.keySet());
    steps.add(action + " " + name);
    switch (action) {
      case "start" -> startLog(name);
      case "append" -> grow(name);
      case "rename" -> {
        String renamed = newName();
        Files.move(landed(name), landed(renamed));
        files.put(renamed, files.remove(name));
        if (live.containsKey(name)) {
          live.put(renamed, live.remove(name));
          startLog(name);
        }
      }
      case "copytruncate" -> {
        copy(name, false);
        startLog(name);
      }
      case "compress" -> {
        copy(name, true);
        delete(name);
      }
      case "redeliver" -> copy(name, random.nextBoolean());
      default -> delete(name);
    }
  }

  private String oneOf(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private void loadOrChangeTheTable() throws Exception {
    String action =
        oneOf(
            "load",
            "load",
            "load",
            "fail",
            "lose the reply",
            "race",
            "damage",
            "compact",
            "expire",
            "roll back");
    steps.add(action);
    switch (action) {
      case "load" -> loadAndCompare();
      case "fail", "lose the reply" -> {
        FailingCatalog.LANDS.set(!action.equals("fail"));
        Ran ran = loadThroughFailingCatalog();
        assertThat(ran.status()).as(ran.err()).isIn(0, action.equals("fail") ? 1 : 0);
        compare(ran.status() == 0);
      }
      case "race" -> {
        CompletableFuture<Ran> rival = CompletableFuture.supplyAsync(this::load);
        assertThat(List.of(load(), rival.get()))
            .allSatisfy(ran -> assertThat(ran.status()).as(ran.err()).isIn(0, 1))
            .anyMatch(ran -> ran.status() == 0);
        compare(true);
      }
      case "damage" -> loadWithABadFile();
      case "compact" -> lake.compact();
      case "expire" -> {
        lake.expireSnapshots();
        history.clear();
      }
      default -> {
        if (history.size() > 1) {
          history.pop();
          lake.table().manageSnapshots().rollbackTo(history.element().snapshot).commit();
          expected = new TreeSet<>(history.element().records);
        }
      }
    }
  }

  /** A bad copy of a file, with records of its own, costs no unrelated file anything. */
  private void loadWithABadFile() throws Exception {
    String bad = newName();
    List<String> whole = live.keySet().stream().filter(name -> live.get(name).isEmpty()).toList();
    String original = whole.isEmpty() ? null : whole.get(random.nextInt(whole.size()));
    String text = (original == null ? "" : Files.readString(landed(original))) + records(-9, -1);
    byte[] corrupt = gzip(text);
    corrupt[corrupt.length - 6] ^= 1;
    write("landing/" + bad, random.nextBoolean() ? corrupt : (text + "oops\n").getBytes(UTF_8));
    load().failed(5, bad);
    List<Integer> shared = original == null ? List.of() : files.get(original);
    assertThat(numbers())
        .as("after %s", steps)
        .doesNotHaveDuplicates()
        .allMatch(number -> number >= 0)
        .containsAll(
            files.values().stream()
                .filter(own -> Collections.disjoint(own, shared))
                .flatMap(List::stream)
                .toList());
    Files.delete(landed(bad));
    loadAndCompare();
  }

  private Ran loadThroughFailingCatalog() {
    String key = "--set=spark.sql.catalog.lake.";
    return job(
        "ingest",
        List.of("--input=~/landing", "--schema=n INT", "--table=" + Lake.TABLE, "--incremental"),
        key + "catalog-impl=" + FailingCatalog.class.getName(),
        key + "warehouse=~/lake");
  }

  private void loadAndCompare() throws Exception {
    Ran ran = load();
    assertThat(ran.status()).as("%s after %s", ran.err(), steps).isZero();
    compare(true);
  }

  private void compare(boolean hasLoaded) throws Exception {
    FailingCatalog.LANDS.set(null);
    if (hasLoaded) {
      files.values().forEach(expected::addAll);
    }
    assertThat(numbers()).as("after %s", steps).containsExactlyElementsOf(expected);
    long snapshot = lake.table().currentSnapshot().snapshotId();
    if (history.isEmpty() || history.element().snapshot != snapshot) {
      history.push(new Loaded(snapshot, Set.copyOf(expected)));
    }
  }
}
