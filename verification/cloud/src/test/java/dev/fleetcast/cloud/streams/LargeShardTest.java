package dev.fleetcast.cloud.streams;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.cloud.Command;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.RequestLog;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.run.Ports;
import dev.fleetcast.engine.run.Prepare;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.engine.run.RunRequest;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.local.DuckDb;
import dev.fleetcast.local.FolderStore;
import dev.fleetcast.local.LocalRegistry;
import dev.fleetcast.local.ParquetParts;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LargeShardTest {
  private static final int HEAP_MB = 64;
  private static final GeneratedPanel PANEL = new GeneratedPanel(10_000, 1_700);

  @RegisterExtension final TestCloud cloud = new TestCloud();
  @TempDir Path store;

  @Test
  @Tag("slow")
  @Timeout(1_800)
  void publishesAShardFourTimesTheHeap() throws IOException, InterruptedException {
    long timesAndTargets = (long) PANEL.rows() * (Long.BYTES + Double.BYTES);
    assertThat(timesAndTargets).isGreaterThan(4L * HEAP_MB << 20);
    PANEL.createSource(cloud);
    prepare();

    Path log = store.resolve("log");
    Process worker =
        Command.process(
                List.of("-Xmx" + HEAP_MB + "m"),
                "run",
                "--run-key=key",
                "--store=" + store,
                "--threads=2")
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertThat(worker.waitFor()).as(Files.readString(log)).isZero();
    } finally {
      worker.destroyForcibly();
    }

    assertThat(cloud.readsOf(TestCloud.SOURCE))
        .extracting(RequestLog.Read::rowsServed)
        .containsExactly((long) PANEL.rows());
    String whole =
        "SELECT 'whole: ' || COUNT(DISTINCT ts_id) FROM forecast_metadata WHERE n_absent = 0 AND n_obs = "
            + PANEL.days();
    assertThat(Command.succeed("query", "--store=" + store, whole).out())
        .contains("whole: " + PANEL.series());
  }

  /** As the command does, but with the scan's answer supplied. */
  private void prepare() {
    RunConfig config = cloud.config("models=naive_mean", "data.horizon=2").resolve();
    PanelSource table = cloud.source(config);
    PanelSource scanned =
        (PanelSource)
            Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {PanelSource.class},
                (proxy, method, arguments) ->
                    method.getName().equals("scan")
                        ? PANEL.scan()
                        : method.invoke(table, arguments));
    String build = StringUtils.substringAfter(Command.succeed("--version").out(), "build ").strip();
    try (DuckDb duck = new DuckDb(1);
        ParquetParts parts = new ParquetParts()) {
      Ports ports =
          new Ports(
              scanned,
              new FolderStore(store),
              new LocalRegistry(duck, store.resolve("registry")),
              parts);
      new Prepare(ports, Progress.SILENT).ensure(new RunRequest(config, false, build, "key"));
    }
  }
}
