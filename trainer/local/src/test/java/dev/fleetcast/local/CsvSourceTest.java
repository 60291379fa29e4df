package dev.fleetcast.local;

class CsvSourceTest extends FileSourceContract {
  CsvSourceTest() {
    super("it's [1].csv");
  }
}
