package dev.logsieve.table;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.logsieve.reader.error.UserException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.commons.io.function.IORunnable;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the model on real tables, with failed commits, races, bad files and Iceberg's maintenance.
 */
class IncrementalModelTest extends IncrementalSandbox {
  private static final Pattern LANDED = Pattern.compile("(?m)^(/\\S+/log-[-\\d]+)");

  private final Random random = new Random(0);
  private LandingModel model;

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

  private final class Table implements LandingModel.Target {
    @Override
    public Set<String> load(LandingModel.Load load, IORunnable meanwhile) throws Exception {
      CompletableFuture<Ran> ran = CompletableFuture.supplyAsync(() -> ingest(load, lake.with()));
      Thread.sleep(random.nextInt(150));
      meanwhile.run();
      if (ran.get().status() == 2) {
        throw UserException.usage(ran.get().err(), "");
      }
      return heldBack(ran.get());
    }

    @Override
    public List<Integer> numbers() {
      return IncrementalModelTest.this.numbers();
    }

    @Override
    public void delete(int number) {
      lake.sql("DELETE FROM " + Lake.TABLE + " WHERE n = " + number);
    }

    @Override
    public Executable rollback() throws Exception {
      long snapshot = lake.table().currentSnapshot().snapshotId();
      return () -> lake.table().manageSnapshots().setCurrentSnapshot(snapshot).commit();
    }
  }

  private Ran ingest(LandingModel.Load load, String... catalog) {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "--input=~/landing",
                "--schema=n INT",
                "--table=" + Lake.TABLE,
                "--incremental",
                "--overwrite",
                "--records=" + load.form(),
                "--set=input.split-size=2k"));
    if (load.hasFolderColumn()) {
      arguments.add("--folder-columns=host STRING");
    }
    load.reload().forEach(path -> arguments.add("--reload=" + path));
    load.mark().forEach(path -> arguments.add("--mark-loaded=" + path));
    return job("ingest", arguments, catalog);
  }

  private static Set<String> heldBack(Ran ran) {
    assertThat(ran.status()).as(ran.err()).isIn(0, 5);
    return LANDED.matcher(ran.err()).results().map(path -> path.group(1)).collect(toSet());
  }

  static LongStream seeds() {
    return LongStream.range(
        Long.getLong("logsieve.first-seed", 0), Long.getLong("logsieve.seeds", 3));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theTableHasEachRecordOnce(long seed) throws Throwable {
    model = new LandingModel(folder.resolve("landing"), new Table(), seed);
    model.run(
        60,
        Map.of(
            "fail", () -> loadWithAFailedCommit(false),
            "lose the reply", () -> loadWithAFailedCommit(true),
            "race", this::race,
            "damage", this::loadWithABadFile,
            "compact", lake::compact,
            "expire", this::expire));
  }

  private void loadWithAFailedCommit(boolean lands) throws Exception {
    String key = "--set=spark.sql.catalog.lake.";
    FailingCatalog.LANDS.set(lands);
    Ran ran =
        ingest(
            model.settings(),
            key + "catalog-impl=" + FailingCatalog.class.getName(),
            key + "warehouse=~/lake");
    FailingCatalog.LANDS.set(null);
    assertThat(ran.status()).as(ran.err()).isIn(0, 1, 5);
    model.compare(Set.of(), false);
  }

  private void race() throws Exception {
    CompletableFuture<Ran> rival =
        CompletableFuture.supplyAsync(() -> ingest(model.settings(), lake.with()));
    List<Ran> winners =
        Stream.of(ingest(model.settings(), lake.with()), rival.get())
            .filter(ran -> ran.status() != 1)
            .toList();
    assertThat(winners).isNotEmpty();
    model.compare(heldBack(winners.get(0)), true);
  }

  private void loadWithABadFile() throws Exception {
    byte[] corrupt = gzip(records(-9, -1));
    corrupt[corrupt.length - 6] ^= 1;
    write("landing/host=a/bad", corrupt);
    Ran ran = ingest(model.settings(), lake.with());
    ran.failed(5, "host=a/bad");
    Files.delete(landed("host=a/bad"));
    model.compare(heldBack(ran), true);
  }

  private void expire() throws Exception {
    model.load();
    lake.expireSnapshots();
    model.forgetHistory();
  }
}
