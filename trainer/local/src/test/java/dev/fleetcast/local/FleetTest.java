package dev.fleetcast.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.engine.contract.Interceptor;
import dev.fleetcast.engine.contract.MemorySource;
import dev.fleetcast.engine.run.Ports;
import dev.fleetcast.engine.run.Prepare;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.engine.run.Publish;
import dev.fleetcast.engine.run.RunRequest;
import dev.fleetcast.engine.run.Train;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.Rank;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.RowBatch;
import dev.fleetcast.engine.store.Manifest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Several workers on one folder: who prepares, who waits, and who takes over. */
class FleetTest {
  private final MemorySource source = new MemorySource();
  private final DuckDb duck = new DuckDb(1);
  private final ParquetParts parts = new ParquetParts();
  private final List<String> notes = new CopyOnWriteArrayList<>();
  private final Progress progress =
      new Progress() {
        @Override
        public void note(String sentence) {
          notes.add(sentence);
        }

        @Override
        public void trained(long done, long total) {}
      };
  @TempDir Path folder;

  @BeforeEach
  void fillSource() {
    IntStream.range(10, 50).forEach(id -> source.add("s" + id, 1_000, day -> id + day % 7));
  }

  @AfterEach
  void close() {
    duck.close();
    parts.close();
  }

  private static RunRequest request(int takeoverSeconds, String build, String... settings) {
    ConfigSource config =
        ConfigSource.empty()
            .set("data.source_table=/panel.csv")
            .set("models=naive_mean")
            .with("compute.takeover_seconds", takeoverSeconds);
    for (String setting : settings) {
      config = config.set(setting);
    }
    return new RunRequest(config.resolve(), false, build, "key");
  }

  private Ports ports(PanelSource own) {
    return new Ports(
        own, new FolderStore(folder), new LocalRegistry(duck, folder.resolve("registry")), parts);
  }

  private Manifest work(PanelSource own, int rank, int worldSize, int takeoverSeconds) {
    Manifest manifest =
        new Prepare(ports(own), progress)
            .ensure(request(takeoverSeconds, "build"), new Rank(rank, worldSize));
    new Train(ports(own), progress, 1).run(manifest, new Rank(rank, worldSize));
    return manifest;
  }

  private PanelSource before(String method, Runnable action) {
    return Interceptor.around(
        PanelSource.class,
        source,
        (called, args) -> {
          if (called.equals(method)) {
            action.run();
          }
        });
  }

  private static void sleep(long millis) {
    try {
      Thread.sleep(millis);
    } catch (InterruptedException e) {
      throw new CancellationException();
    }
  }

  private void assertPublishesEverySeries(Manifest manifest) {
    assertThat(new Publish(ports(source)).run(manifest).tally().forecast()).isEqualTo(40);
  }

  @Test
  void scansOnceForAllWorkers() {
    AtomicInteger scans = new AtomicInteger();
    PanelSource slowScan =
        before(
            "scan",
            () -> {
              scans.incrementAndGet();
              sleep(300);
            });
    try (Workers<Manifest> fleet = new Workers<>(4)) {
      IntStream.range(0, 4).forEach(rank -> fleet.submit(() -> work(slowScan, rank, 4, 600)));
      assertPublishesEverySeries(Stream.generate(fleet::next).limit(4).toList().get(0));
    }
    assertThat(scans).hasValue(1);
    assertThat(notes).noneMatch(note -> note.startsWith("Taking over"));
  }

  @Test
  void takesOverPeersThatNeverStartedOrStalled() throws InterruptedException {
    CountDownLatch stuck = new CountDownLatch(1);
    try (Workers<Manifest> fleet = new Workers<>(1)) {
      fleet.submit(
          () ->
              work(
                  before(
                      "read",
                      () -> {
                        stuck.countDown();
                        sleep(600_000);
                      }),
                  1,
                  3,
                  1));
      stuck.await();
      assertPublishesEverySeries(work(source, 0, 3, 1));
    }
    assertThat(notes).filteredOn(note -> note.startsWith("Taking over")).hasSize(2);
  }

  @Test
  void waitsForASlowPeerForLongerThanItsPatience() throws InterruptedException {
    CountDownLatch reading = new CountDownLatch(1);
    PanelSource slow =
        Interceptor.around(
            PanelSource.class,
            source,
            (method, args) -> {
              if (method.equals("read")) {
                @SuppressWarnings("unchecked")
                Consumer<RowBatch> sink = (Consumer<RowBatch>) args.get(2);
                args.set(
                    2,
                    sink.andThen(
                        batch -> {
                          reading.countDown();
                          sleep(250);
                        }));
              }
            });
    try (Workers<Manifest> fleet = new Workers<>(1)) {
      fleet.submit(() -> work(slow, 1, 2, 3));
      reading.await();
      assertPublishesEverySeries(work(source, 0, 2, 3));
    }
    assertThat(notes).noneMatch(note -> note.startsWith("Taking over"));
  }

  @Test
  @Timeout(60)
  void doesNotWaitForAWorkerThatFailed() {
    Runnable fail =
        () -> {
          throw new RunException("broken");
        };
    assertThatThrownBy(() -> work(before("scan", fail), 1, 3, 600)).hasMessage("broken");
    assertThatThrownBy(() -> work(before("read", fail), 1, 3, 600)).hasMessage("broken");
    work(source, 2, 3, 600);
    assertPublishesEverySeries(work(source, 0, 3, 600));
  }

  @Test
  void finishesWhatAKilledPreparerLeft() {
    new FolderStore(folder).createIfAbsent("claims/key/0", "1".getBytes(UTF_8));
    assertPublishesEverySeries(work(source, 0, 2, 1));
  }

  @Test
  void resumesWithoutReadingFinishedChunks() {
    Manifest manifest = work(source, 1, 2, 600);
    assertThatThrownBy(() -> new Publish(ports(source)).run(manifest))
        .isInstanceOf(RunException.class)
        .hasMessageContaining("not trained");
    List<Object> ranges = new ArrayList<>();
    PanelSource watched =
        Interceptor.around(
            PanelSource.class,
            source,
            (method, args) ->
                ranges.addAll(method.equals("read") ? args.subList(1, 2) : List.of()));
    assertPublishesEverySeries(work(watched, 0, 1, 600));
    List<Chunk> left = new Rank(0, 2).share(manifest.chunks());
    assertThat(ranges).containsExactly(new IdRange("s10", left.get(left.size() - 1).ids().last()));
  }

  @Test
  void refusesAKeyOfAnotherBuildOrConfig() {
    Prepare prepare = new Prepare(ports(source), progress);
    prepare.ensure(request(1, "build"));
    assertThatThrownBy(() -> prepare.ensure(request(1, "other")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("prepared by build build");
    assertThatThrownBy(() -> prepare.ensure(request(1, "build", "data.horizon=2")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("another config");
  }

  @Test
  void needsAKeyForSeveralWorkersOnATable() {
    RunRequest keyless =
        new RunRequest(
            request(1, "build", "data.source_table=p.d.t").config(), false, "build", null);
    assertThatThrownBy(() -> new Prepare(ports(source), progress).ensure(keyless, new Rank(1, 2)))
        .isInstanceOf(InputException.class)
        .hasMessageContaining("--run-key");
  }
}
