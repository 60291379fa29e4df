package dev.fleetcast.engine.global;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.fit.History;
import dev.fleetcast.engine.fit.Recipe;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.engine.grid.Profile;
import dev.fleetcast.engine.panel.Draw;
import dev.fleetcast.engine.panel.PanelReader;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.SeriesExtent;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Trains global models on a sample of the fleet. Nothing after a cutoff decides which series its
 * sample has, or what they hold. Each series is read once, however many models see it.
 */
public final class FleetLearner {
  /** A sample has this many periods for each that is trained on, so that it spans more series. */
  private static final int PERIODS_PER_ROW = 4;

  private static final long LEAST_PERIODS = 1_000_000;
  private static final int MOST_SERIES = 50_000;

  /** Bounds a sample's values and drivers to 256 MB. */
  private static final long MOST_CELLS = 1L << 25;

  /** A sample, its rows, and a library's copy of them. */
  private static final long BYTES_PER_TRAINING = 600L << 20;

  private final Manifest manifest;
  private final PanelReader reader;
  private final Draw draw;
  private final int threads;
  private final Recipe recipe;
  private final Set<String> asked = new HashSet<>();
  private final Map<String, Gridded.Ready> read = new HashMap<>();

  public FleetLearner(Manifest manifest, PanelReader reader, Draw draw, int threads) {
    this.manifest = manifest;
    this.reader = reader;
    this.draw = draw;
    this.threads = threads;
    recipe = Recipe.of(manifest.config(), manifest.profile());
  }

  /**
   * One lesson for each cutoff, in order.
   *
   * @param each hears of a lesson as soon as it is learned, on any thread
   */
  public List<Lesson> learn(
      FleetForecaster model, CovariateUse use, List<Cutoff> cutoffs, Consumer<Lesson> each) {
    Map<Cutoff, List<SeriesExtent>> drawn = new HashMap<>();
    cutoffs.forEach(cutoff -> drawn.put(cutoff, drawFor(model, cutoff)));
    read.putAll(
        reader.histories(
            drawn.values().stream()
                .flatMap(List::stream)
                .filter(series -> asked.add(series.id()))
                .toList()));
    // Whole models side by side waste less than threads within one.
    long fitInMemory = Runtime.getRuntime().maxMemory() / BYTES_PER_TRAINING;
    int atOnce = (int) Math.max(1, Math.min(Math.min(threads, cutoffs.size()), fitInMemory));
    int ownThreads = threads / atOnce;
    return Workers.map(
        atOnce,
        cutoffs,
        cutoff -> {
          List<Series> sample = sample(model, use, cutoff, requireNonNull(drawn.get(cutoff)));
          Lesson lesson = Lesson.learn(model, cutoff.fold(), sample, recipe.seed(), ownThreads);
          each.accept(lesson);
          return lesson;
        });
  }

  private List<SeriesExtent> drawFor(FleetForecaster model, Cutoff cutoff) {
    long wanted = Math.max(LEAST_PERIODS, (long) PERIODS_PER_ROW * model.maxRows());
    int columns = 1 + Projection.of(manifest.config()).values().size();
    return draw.first(
        series -> requireNonNull(series.targets()).first() <= cutoff.time(),
        MOST_SERIES,
        series -> periods(series, cutoff),
        Math.min(wanted, MOST_CELLS / columns));
  }

  private long periods(SeriesExtent series, Cutoff cutoff) {
    Profile panel = manifest.profile();
    return cutoff.fold() == Fold.FUTURE
        ? series.length(panel.frequency())
        : Draw.periodsToEnd(series, panel);
  }

  private List<Series> sample(
      FleetForecaster model, CovariateUse use, Cutoff cutoff, List<SeriesExtent> drawn) {
    List<Series> sample = new ArrayList<>();
    long cells = 0;
    for (int i = 0; i < drawn.size() && cells < MOST_CELLS; i++) {
      String id = drawn.get(i).id();
      Gridded.Ready series = read.get(id);
      History history = series == null ? null : historyOf(id, series, cutoff);
      if (history != null) {
        Series seen = history.seriesFor(model, use);
        sample.add(seen);
        cells += seen.length();
        for (Driver driver : seen.context().drivers()) {
          cells += driver.values().length;
        }
      }
    }
    return sample;
  }

  private @Nullable History historyOf(String id, Gridded.Ready series, Cutoff cutoff) {
    double[] values = series.values();
    long visible = series.periodsUpTo(cutoff.time());
    int from = (int) Math.max(0, visible - cutoff.window());
    int to = (int) Math.min(visible, values.length);
    while (to > from && Double.isNaN(values[to - 1])) {
      to--;
    }
    // Whether zeros that lead to nothing are trimmed depends on what follows the cutoff.
    if (to <= from || (manifest.config().data().trimLeadingZeros() && values[0] == 0)) {
      return null;
    }
    return History.of(
        id, series, new Fold(cutoff.fold(), from, to, to, to + cutoff.steps()), recipe);
  }
}
