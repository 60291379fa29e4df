package dev.fleetcast.cloud;

import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.contract.PanelSourceContract;
import dev.fleetcast.engine.source.PanelSource;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.extension.RegisterExtension;

class BigQuerySourceTest extends PanelSourceContract {
  @RegisterExtension final TestCloud cloud = new TestCloud();

  @BeforeEach
  void createTable() {
    // In another order than the projection's, which is the order that the service answers in.
    cloud.services.createTable(
        TableSpec.table(
            TestCloud.SOURCE,
            "y FLOAT64, secret STRING, ds DATE, ts_id STRING, price FLOAT64, flag BOOL, label STRING, store INT64, ends DATE"),
        List.of());
  }

  @Override
  protected ConfigSource write(List<Row> rows) {
    cloud.services.replace(
        TestCloud.SOURCE,
        rows.stream()
            .map(
                row ->
                    Stream.<Object>concat(
                            Stream.of(row.target(), "x", row.date(), row.id()),
                            row.extras().cells().stream())
                        .toList())
            .toList());
    cloud.settle();
    return cloud.config();
  }

  @Override
  protected PanelSource open(RunConfig config) {
    return cloud.source(config);
  }
}
