package dev.fleetcast.engine.hierarchy;

import java.util.HashMap;
import java.util.Map;

/** Some neighbouring nodes' rows of the {@link Sheets}, for one thread. */
final class Page {
  private final Sheets sheets;
  private final int first;
  private final int count;
  private final Map<Sheets.Key, double[][]> rows = new HashMap<>();

  Page(Sheets sheets, int first, int count) {
    this.sheets = sheets;
    this.first = first;
    this.count = count;
  }

  double[] read(Sheets.Key key, int node) {
    return rows.computeIfAbsent(key, wanted -> sheets.read(wanted, first, count))[node - first];
  }

  /** A row to fill in before {@link #write}. It starts as NaN. */
  double[] open(Sheets.Key key, int node) {
    return opened(key)[node - first];
  }

  /** Stores these sheets, whether or not any row was opened. */
  void write(Iterable<Sheets.Key> keys) {
    for (Sheets.Key key : keys) {
      sheets.write(key, first, opened(key));
    }
  }

  private double[][] opened(Sheets.Key key) {
    return rows.computeIfAbsent(key, wanted -> Sheets.blank(count, wanted.width()));
  }
}
