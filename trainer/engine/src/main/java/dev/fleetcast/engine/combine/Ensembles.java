package dev.fleetcast.engine.combine;

import dev.fleetcast.engine.Digests;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.calibration.Calibration;
import dev.fleetcast.engine.calibration.Distribution;
import dev.fleetcast.engine.calibration.Level;
import dev.fleetcast.engine.config.EnsembleConfig;
import dev.fleetcast.engine.config.EnsembleConfig.Strategy;
import dev.fleetcast.engine.config.EnsembleConfig.VariantPolicy;
import dev.fleetcast.engine.config.ModelCatalog;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.models.Explanation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Adds a model for each ensemble strategy. A window's members and weights come only from errors
 * that were known at its cutoff, so every fold is one that they did not see. Thread-safe.
 */
public final class Ensembles {
  private final RunConfig run;
  private final EnsembleConfig config;
  private final Metric metric;
  private final List<SeriesDraft> sample;
  private final Map<String, String> notes;
  private final Map<Key, FleetLesson> lessons = new ConcurrentHashMap<>();
  private final Map<Key, List<String>> kept = new ConcurrentHashMap<>();

  /** Series that lack a model get weights of their own, not the others' scaled up. */
  private record Key(List<String> members, int foldId) {}

  /** Learns from a sample of the fleet, in id order. */
  public Ensembles(RunConfig run, List<SeriesDraft> sample) {
    this.run = run;
    this.config = run.ensemble();
    this.metric = run.backtest().decisionMetric();
    this.sample = sample;
    notes = Map.of("ensemble_id", Digests.ofJson(config), "ensemble_scoring", "held_out");
  }

  /** The series with its ensembles after its models. */
  public SeriesDraft addTo(SeriesDraft series) {
    List<List<String>> members =
        IntStream.range(0, series.windows().size()).mapToObj(w -> membersOf(series, w)).toList();
    List<ModelDraft> models = new ArrayList<>(series.models());
    for (Strategy strategy : series.frame() == null ? List.<Strategy>of() : config.strategies()) {
      models.add(draft(strategy, series, members));
    }
    return series.withModels(models);
  }

  private ModelDraft draft(Strategy strategy, SeriesDraft series, List<List<String>> members) {
    List<@Nullable Trajectory> trajectories = new ArrayList<>();
    Map<String, Double> shares = new LinkedHashMap<>();
    for (int w = 0; w < members.size(); w++) {
      List<String> names = members.get(w);
      shares.clear();
      if (names.isEmpty()) {
        trajectories.add(null);
        continue;
      }
      Window window = series.windows().get(w);
      List<Trajectory> forecasts = Evidence.forecastsOf(series, names, w);
      Mix.Weights weights = weigh(strategy, series, window, names, forecasts);
      trajectories.add(combine(strategy, window, names, forecasts, weights));
      for (int member = 0; member < names.size(); member++) {
        int each = member;
        shares.put(
            names.get(member),
            IntStream.range(0, window.steps())
                    .mapToDouble(step -> weights.of(each, step))
                    .reduce(0, Double::sum)
                / window.steps());
      }
    }
    List<String> covariates =
        series.models().stream()
            .filter(model -> shares.getOrDefault(model.model(), 0.0) != 0)
            .flatMap(model -> model.provenance().covariates().stream())
            .distinct()
            .toList();
    return new ModelDraft(
        strategy.model(),
        trajectories,
        shares.isEmpty() ? "none of its members gave a forecast" : null,
        Provenance.derived(
            Json.MAPPER.writeValueAsString(Map.of("weights", shares)),
            covariates,
            notesOf(series)));
  }

  /** A mix of forecasts from borrowed history is a cold start too. */
  private Map<String, String> notesOf(SeriesDraft series) {
    Map<String, String> all = new TreeMap<>(notes);
    for (ModelDraft model : series.models()) {
      model.provenance().notes().entrySet().stream()
          .filter(note -> note.getKey().startsWith(Provenance.COLD_START))
          .forEach(note -> all.put(note.getKey(), note.getValue()));
    }
    return all;
  }

  private Mix.Weights weigh(
      Strategy strategy,
      SeriesDraft series,
      Window window,
      List<String> members,
      List<Trajectory> forecasts) {
    if (strategy == Strategy.MEDIAN) {
      return median(forecasts);
    }
    FleetLesson fleet = strategy.learns() ? lesson(new Key(members, window.fold().id())) : null;
    if (fleet == null || fleet.isEmpty()) {
      return Mix.equal(members.size());
    }
    return switch (strategy) {
      case MEAN, MEDIAN, XGB -> Mix.equal(members.size());
      case INVERSE_ERROR -> constant(inverses(losses(series, window, members, fleet)));
      case CHAMPION -> {
        int champion = least(losses(series, window, members, fleet), config.parsimonyMargin());
        yield (member, step) -> member == champion ? 1 : 0;
      }
      case HORIZON_SPECIALIST -> {
        int shift = window.lead() - run.backtest().gap();
        yield (member, step) -> member == fleet.bestAt(Math.max(0, step + shift)) ? 1 : 0;
      }
      case NNLS -> constant(fleet.nonNegative());
      case RIDGE -> constant(fleet.ridge());
    };
  }

  private Trajectory combine(
      Strategy strategy,
      Window window,
      List<String> members,
      List<Trajectory> forecasts,
      Mix.Weights weights) {
    List<double[]> means = forecasts.stream().map(Trajectory::mean).toList();
    double[] mean =
        strategy == Strategy.NNLS || strategy == Strategy.RIDGE
            ? Mix.sum(means, weights)
            : Mix.average(means, weights);
    if (strategy == Strategy.XGB && !lesson(new Key(members, window.fold().id())).isEmpty()) {
      mean =
          lesson(new Key(members, window.fold().id()))
              .stacker(run.seed())
              .forecast(window, forecasts);
    }
    List<@Nullable Explanation> explanations = new ArrayList<>();
    forecasts.forEach(forecast -> explanations.add(forecast.explanation()));
    // The band only gives calibration a unit, so the members' plain mean serves every strategy.
    List<Distribution> bands =
        forecasts.stream().map(forecast -> Calibration.ownBand(window, forecast)).toList();
    Mix.Weights equal = Mix.equal(members.size());
    return Trajectory.of(
            Mix.average(means, equal),
            Mix.average(bands.stream().map(band -> band.quantiles(Level.LOWER)).toList(), equal),
            Mix.average(bands.stream().map(band -> band.quantiles(Level.UPPER)).toList(), equal))
        .movedTo(mean, 1, Mix.explain(mean, explanations, weights));
  }

  /** The series' own decision losses, or the fleet's if it has none. */
  private double[] losses(
      SeriesDraft series, Window window, List<String> members, FleetLesson fleet) {
    List<Evidence> own = Evidence.of(series, members, earlier -> window.fold().trainTo());
    double[] losses =
        IntStream.range(0, members.size())
            .mapToDouble(member -> metric.loss(Evidence.score(own, member, metric).value()))
            .toArray();
    return Arrays.stream(losses).anyMatch(Double::isFinite) ? losses : fleet.losses(metric);
  }

  /** The best. One listed earlier is taken if it is within the margin, as a share of the best. */
  static int least(double[] losses, double margin) {
    double best = Arrays.stream(losses).min().orElseThrow();
    return IntStream.range(0, losses.length)
        .filter(member -> losses[member] <= best * (1 + margin))
        .findFirst()
        .orElse(0);
  }

  private static double[] inverses(double[] losses) {
    double best = losses[least(losses, 0)];
    double[] weights = Arrays.stream(losses).map(loss -> loss == best ? 1 : best / loss).toArray();
    double total = Arrays.stream(weights).reduce(0, Double::sum);
    return Arrays.stream(weights).map(weight -> weight / total).toArray();
  }

  private static Mix.Weights constant(double[] weights) {
    return (member, step) -> weights[member];
  }

  private static Mix.Weights median(List<Trajectory> forecasts) {
    int count = forecasts.size();
    double[][] weights = new double[forecasts.get(0).mean().length][count];
    for (int step = 0; step < weights.length; step++) {
      int at = step;
      List<Integer> order =
          IntStream.range(0, count)
              .boxed()
              .sorted(Comparator.comparingDouble(member -> forecasts.get(member).mean()[at]))
              .toList();
      weights[step][order.get((count - 1) / 2)] += 0.5;
      weights[step][order.get(count / 2)] += 0.5;
    }
    return (member, step) -> weights[step][member];
  }

  private List<String> membersOf(SeriesDraft series, int window) {
    List<String> present =
        series.models().stream()
            .filter(model -> model.trajectories().get(window) != null)
            .map(ModelDraft::model)
            .filter(
                name ->
                    config.variantPolicy() != VariantPolicy.PRIMARY_ONLY
                        || name.equals(ModelCatalog.baseOf(name)))
            .toList();
    return present.isEmpty() || !config.prunes()
        ? present
        : kept.computeIfAbsent(
            new Key(present, series.windows().get(window).fold().id()), this::pruned);
  }

  /** The best of the fleet's members, in the config's order. The very best always stays. */
  private List<String> pruned(Key key) {
    FleetLesson fleet = lesson(key);
    if (fleet.isEmpty()) {
      return key.members();
    }
    double[] losses = fleet.losses(metric);
    Set<String> bases = new HashSet<>();
    int best = least(losses, 0);
    return IntStream.range(0, losses.length)
        .boxed()
        .sorted(Comparator.comparingDouble(member -> losses[member]))
        .filter(
            member ->
                member == best
                    || config.pruneThreshold() == 0
                    || losses[member] <= config.pruneThreshold())
        .filter(
            member ->
                bases.add(ModelCatalog.baseOf(key.members().get(member)))
                    || config.variantPolicy() != VariantPolicy.BEST_PER_BASE_MODEL)
        .limit(Objects.requireNonNullElse(config.topK(), losses.length))
        .sorted()
        .map(key.members()::get)
        .toList();
  }

  private FleetLesson lesson(Key key) {
    return lessons.computeIfAbsent(key, this::learn);
  }

  private FleetLesson learn(Key key) {
    List<List<Evidence>> evidence = new ArrayList<>();
    for (SeriesDraft series : sample) {
      Frame frame = series.frame();
      if (frame != null) {
        evidence.add(
            Evidence.of(
                series,
                key.members(),
                window -> frame.cutoffFor(window, key.foldId(), run.backtest().nFolds())));
      }
    }
    return new FleetLesson(evidence, key.members().size());
  }
}
