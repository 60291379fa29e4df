package dev.fleetcast.local;

class ParquetSourceTest extends FileSourceContract {
  ParquetSourceTest() {
    super("panel.parquet");
  }
}
