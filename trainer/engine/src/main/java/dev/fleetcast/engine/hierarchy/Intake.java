package dev.fleetcast.engine.hierarchy;

import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.hierarchy.Sheets.Kind;
import dev.fleetcast.engine.results.Bounds;
import dev.fleetcast.engine.results.Cell;
import dev.fleetcast.engine.results.Shipped;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Copies a chunk's base forecasts, actuals and limits to the {@link Sheets}. */
final class Intake {
  /** The 90th percentile of the standard normal distribution. */
  static final double Z = 1.2815515655446004;

  private final List<Slot> slots;
  private final boolean shiftsFolds;
  private final List<Sheets.Key> keys = new ArrayList<>();

  Intake(RunConfig config, List<Slot> slots) {
    this.slots = slots;
    shiftsFolds = config.output().pointForecast().isShift();
    for (Slot slot : slots) {
      keys.addAll(List.of(slot.key(Kind.FLOORS), slot.key(Kind.CAPS)));
      if (!slot.isFuture()) {
        keys.addAll(List.of(slot.key(Kind.ACTUALS), slot.key(Kind.STAND_INS)));
      }
      for (String model : config.baseModels()) {
        keys.addAll(List.of(slot.key(Kind.POINTS, model), slot.key(Kind.VARIANCES, model)));
      }
    }
  }

  /** Takes the drafts of the nodes from {@code first} on. */
  void copy(Tier tier, Sheets sheets, int first, List<SeriesDraft> drafts) {
    Page page = new Page(sheets, first, drafts.size());
    int node = first;
    for (SeriesDraft series : drafts) {
      for (Window window : series.windows()) {
        if (isWhole(window)) {
          copy(window, new Bounds(tier.config().output(), window), page, node);
        }
      }
      for (Cell cell : tier.cellsOf(series)) {
        for (Shipped forecast : cell.forecasts()) {
          if (isWhole(forecast.window())) {
            Bounds bounds = new Bounds(tier.config().output(), forecast.window());
            copy(cell, forecast, bounds, page, node);
          }
        }
      }
      node++;
    }
    page.write(keys);
  }

  private void copy(Window window, Bounds bounds, Page page, int node) {
    Slot slot = Slot.find(slots, window);
    Arrays.setAll(page.open(slot.key(Kind.FLOORS), node), bounds::floor);
    Arrays.setAll(page.open(slot.key(Kind.CAPS), node), bounds::cap);
    if (!slot.isFuture()) {
      fill(page.open(slot.key(Kind.ACTUALS), node), window.actuals());
    }
    if (window.naive() != null) {
      fill(page.open(slot.key(Kind.STAND_INS), node), window.naive().mean());
    }
  }

  /** A fold that the series' end cuts short is left out, since every step needs the same leaves. */
  private boolean isWhole(Window window) {
    return window.steps() == Slot.find(slots, window).steps();
  }

  private void copy(Cell cell, Shipped forecast, Bounds bounds, Page page, int node) {
    String model = cell.draft().model();
    Slot slot = Slot.find(slots, forecast.window());
    boolean shifted = slot.isFuture() ? cell.point().shipsShift() : shiftsFolds;
    double[] unrounded =
        shifted && forecast.adjusted() != null ? forecast.adjusted() : forecast.raw().mean();
    Arrays.setAll(
        page.open(slot.key(Kind.POINTS, model), node), step -> bounds.clamp(unrounded[step], step));
    Trajectory raw = forecast.raw();
    double variance = 0;
    for (int step = 0; step < slot.steps(); step++) {
      double deviation = (raw.upper()[step] - raw.lower()[step]) / (2 * Z);
      variance += deviation * deviation / slot.steps();
    }
    page.open(slot.key(Kind.VARIANCES, model), node)[0] = variance;
  }

  private static void fill(double[] row, double[] values) {
    System.arraycopy(values, 0, row, 0, values.length);
  }
}
