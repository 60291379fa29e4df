package dev.fleetcast.cloud;

import dev.fleetcast.engine.config.ConfigSource;
import java.util.List;

class CopiedSourceTest extends BigQuerySourceTest {
  @Override
  protected ConfigSource write(List<Row> rows) {
    return super.write(rows).set("data.snapshot_mode=copy");
  }
}
