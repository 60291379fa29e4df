package dev.fleetcast.engine.panel;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.grid.Profile;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.SeriesExtent;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/**
 * The series that have targets, in a seeded random order from which samples are taken. A series'
 * place follows from its id alone, so no value and no other series can move it.
 */
public final class Draw {
  private final List<SeriesExtent> order;

  public Draw(PanelScan scan, long seed) {
    List<SeriesExtent> all = scan.series();
    long base = new SplittableRandom(seed).split().nextLong();
    order =
        IntStream.range(0, all.size())
            .filter(i -> all.get(i).targets() != null)
            .mapToLong(
                i ->
                    (long) new SplittableRandom(base + all.get(i).id().hashCode()).nextInt()
                            << Integer.SIZE
                        | i)
            .sorted()
            .mapToObj(key -> all.get((int) key))
            .toList();
  }

  /** A series' size for a sample that a fold uses, which may not know when the series ends. */
  public static long periodsToEnd(SeriesExtent series, Profile panel) {
    return panel
            .frequency()
            .gridFrom(requireNonNull(series.targets()).first())
            .floorIndex(panel.lastTime())
        + 1;
  }

  /** The first that are eligible, until there are enough of them or of their periods. */
  public List<SeriesExtent> first(
      Predicate<SeriesExtent> eligible,
      int mostSeries,
      ToLongFunction<SeriesExtent> periods,
      long enoughPeriods) {
    List<SeriesExtent> drawn = new ArrayList<>();
    long total = 0;
    for (int i = 0; i < order.size() && drawn.size() < mostSeries && total < enoughPeriods; i++) {
      if (eligible.test(order.get(i))) {
        drawn.add(order.get(i));
        total += periods.applyAsLong(order.get(i));
      }
    }
    return drawn;
  }
}
