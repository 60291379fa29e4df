package dev.fleetcast.local;

class GzipSourceTest extends FileSourceContract {
  GzipSourceTest() {
    super("panel.csv.gz");
  }
}
