package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Fault;
import dev.fleetcast.doubles.Faults;
import dev.fleetcast.doubles.Limit;
import dev.fleetcast.doubles.RequestLog;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.Snapshot;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class StreamsTest {
  private static final List<List<Object>> ROWS = Panels.daily(10, 30);

  @RegisterExtension final TestCloud cloud = new TestCloud();
  private final Faults faults = cloud.services.faults();

  @BeforeEach
  void createSource() {
    cloud.createSource(ROWS);
    cloud.services.limit(Limit.ROWS_PER_BATCH, 7);
  }

  @ParameterizedTest
  @EnumSource(
      names = {
        "UNAVAILABLE",
        "RST_STREAM",
        "RESOURCE_EXHAUSTED",
        "RESOURCE_EXHAUSTED_WITH_RETRY_INFO"
      })
  void resumesABrokenStreamWhereItStopped(Fault fault) {
    PanelSource source = cloud.source("compute.read_max_streams=1");
    faults
        .next(4, Call.READ_ROWS, fault)
        .next(2, Call.CREATE_READ_SESSION, fault == Fault.RST_STREAM ? Fault.UNAVAILABLE : fault);
    assertThat(Panels.readDaily(source, source.pin())).containsExactlyInAnyOrderElementsOf(ROWS);
    assertThat(faults.struck()).hasSize(6);
    assertThat(cloud.readsOf(TestCloud.SOURCE))
        .extracting(RequestLog.Read::streams)
        .containsExactly(1);
  }

  @Test
  void waitsForItsTurnUnderTheConcurrencyQuota() {
    cloud.services.limit(Limit.CONCURRENT_READS, 1);
    PanelSource source = cloud.source();
    assertThat(Panels.readDaily(source, source.pin())).containsExactlyInAnyOrderElementsOf(ROWS);
  }

  @Test
  void givesUpOnAQuotaThatNeverFrees() {
    cloud.services.limit(Limit.CONCURRENT_READS, 0);
    PanelSource source = cloud.source();
    assertThatThrownBy(() -> Panels.readDaily(source, source.pin()))
        .isInstanceOf(RunException.class)
        .hasMessageContaining("compute.read_max_streams");
  }

  @Test
  void scansOnceThoughTheResultsSessionExpires() {
    PanelSource source = cloud.source();
    Snapshot snapshot = source.pin();
    cloud.services.log().clear();
    faults.next(1, Call.READ_ROWS, Fault.SESSION_EXPIRED);
    assertThat(source.scan(snapshot, null).series()).hasSize(10);
    assertThat(cloud.services.log().reads()).hasSize(2);
    assertThat(cloud.services.log().statements()).hasSize(1);
  }

  @Test
  void passesOnTheSinksOwnFailure() {
    PanelSource source = cloud.source();
    RuntimeException full = new UncheckedIOException(new IOException("full"));
    assertThatThrownBy(
            () ->
                source.read(
                    source.pin(),
                    new IdRange("s0", "s9"),
                    batch -> {
                      throw full;
                    }))
        .isSameAs(full);
  }

  @Test
  void readsAnEmptyTable() {
    cloud.services.replace(TestCloud.SOURCE, List.of());
    cloud.settle();
    PanelSource source = cloud.source();
    Snapshot snapshot = source.pin();
    assertThat(source.scan(snapshot, 3).series()).isEmpty();
    assertThat(Panels.readDaily(source, snapshot)).isEmpty();
  }
}
