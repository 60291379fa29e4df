package dev.fleetcast.engine.combine;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.draft.Window;
import dev.fleetcast.engine.summary.Ratio;
import dev.fleetcast.models.Vote;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Weighs anew the members of a model that is a pool, such as {@code auto}. A window's weights come
 * only from errors known at its cutoff: the fleet's, and the series' own as far as such records
 * have proved to last. Thread-safe.
 */
public final class Blend {
  /** A member that errs 10% more than its fellows keeps a little over half of its say. */
  private static final double SHARPNESS = 6;

  /** Keeps the logarithm of a perfect fold finite. */
  private static final double LEAST_RATIO = 0.05;

  /** How many folds it takes to half believe a member's record over the fleet. */
  private static final double FOLDS_TO_BELIEVE = 4;

  /** How many pairs of folds it takes to half believe that series' own records last. */
  private static final double PAIRS_TO_BELIEVE = 100;

  private final List<SeriesDraft> sample;
  private final int folds;
  private final Map<Key, Lesson> lessons = new ConcurrentHashMap<>();

  private record Key(String model, int foldId) {}

  /**
   * What the fleet teaches.
   *
   * @param usual by member, the logarithm of its error over its pool's mean error
   * @param persistence the share of a series' own departure from that which its next fold repeats
   */
  private record Lesson(Map<String, Double> usual, double persistence) {
    double departure(Map.Entry<String, Double> member) {
      return member.getValue() - usual.getOrDefault(member.getKey(), 0.0);
    }
  }

  /** Learns from a sample of the fleet, in id order. */
  public Blend(RunConfig config, List<SeriesDraft> sample) {
    this.sample = sample;
    folds = config.backtest().nFolds();
  }

  /** The series with each pool's forecasts reweighed, and its future's weights recorded. */
  public SeriesDraft applyTo(SeriesDraft series) {
    List<ModelDraft> models = new ArrayList<>(series.models());
    models.replaceAll(model -> blend(series, model));
    return series.withModels(models);
  }

  private ModelDraft blend(SeriesDraft series, ModelDraft model) {
    List<@Nullable Trajectory> blended = new ArrayList<>(model.trajectories());
    Provenance provenance = model.provenance();
    for (int w = 0; w < blended.size(); w++) {
      Trajectory forecast = blended.get(w);
      if (forecast == null || forecast.votes() == null) {
        continue;
      }
      List<Vote> votes = forecast.votes();
      Fold fold = series.windows().get(w).fold();
      Lesson lesson = lessons.computeIfAbsent(new Key(model.model(), fold.id()), this::learn);
      double[] weights = weigh(votes, lesson, records(series, model, window -> fold.trainTo()));
      blended.set(w, mix(forecast, votes, weights));
      if (fold.id() == Fold.FUTURE) {
        ObjectNode parameters = (ObjectNode) Json.MAPPER.readTree(provenance.parameters());
        IntStream.range(0, weights.length)
            .forEach(i -> parameters.put(votes.get(i).member(), weights[i]));
        provenance = provenance.withParameters(Json.MAPPER.writeValueAsString(parameters));
      }
    }
    return new ModelDraft(model.model(), blended, model.failure(), provenance);
  }

  private static double[] weigh(
      List<Vote> votes, Lesson lesson, List<Map<String, Double>> records) {
    double[] weights = new double[votes.size()];
    double total = 0;
    for (int i = 0; i < weights.length; i++) {
      String member = votes.get(i).member();
      double usual = lesson.usual().getOrDefault(member, 0.0);
      double departures = 0;
      int known = 0;
      for (Map<String, Double> fold : records) {
        departures += fold.getOrDefault(member, usual) - usual;
        known += fold.containsKey(member) ? 1 : 0;
      }
      // The mean of several folds lasts better than one does, by the Spearman-Brown formula.
      double own =
          known == 0
              ? 0
              : departures * lesson.persistence() / (1 + (known - 1) * lesson.persistence());
      weights[i] = votes.get(i).weight() * StrictMath.exp(-SHARPNESS * (usual + own));
      total += weights[i];
    }
    for (int i = 0; i < weights.length; i++) {
      weights[i] /= total;
    }
    return weights;
  }

  private static Trajectory mix(Trajectory forecast, List<Vote> votes, double[] weights) {
    double[] mean =
        Mix.average(votes.stream().map(Vote::mean).toList(), (member, step) -> weights[member]);
    double reach = 0;
    for (int i = 0; i < weights.length; i++) {
      reach += weights[i] * votes.get(i).reach();
    }
    return forecast.movedTo(
        mean,
        reach,
        Mix.explain(mean, Collections.singletonList(forecast.explanation()), (member, step) -> 1));
  }

  private Lesson learn(Key key) {
    List<List<Map<String, Double>>> fleet = new ArrayList<>();
    for (SeriesDraft series : sample) {
      Frame frame = series.frame();
      ModelDraft model = series.model(key.model());
      if (frame != null && model != null) {
        fleet.add(records(series, model, window -> frame.cutoffFor(window, key.foldId(), folds)));
      }
    }
    Map<String, Ratio> sums = new HashMap<>();
    fleet.forEach(
        series ->
            series.forEach(
                fold ->
                    fold.forEach(
                        (member, ratio) -> sums.merge(member, new Ratio(ratio, 1), Ratio::plus))));
    Map<String, Double> usual = new HashMap<>();
    sums.forEach((member, sum) -> usual.put(member, sum.sum() / (sum.weight() + FOLDS_TO_BELIEVE)));
    return new Lesson(usual, persistence(fleet, new Lesson(usual, 0)));
  }

  private static double persistence(List<List<Map<String, Double>>> fleet, Lesson plain) {
    double products = 0;
    double squares = 0;
    int pairs = 0;
    for (List<Map<String, Double>> series : fleet) {
      for (int fold = 1; fold < series.size(); fold++) {
        for (Map.Entry<String, Double> earlier : series.get(fold - 1).entrySet()) {
          Double later = series.get(fold).get(earlier.getKey());
          if (later != null) {
            products +=
                plain.departure(earlier) * plain.departure(Map.entry(earlier.getKey(), later));
            squares += plain.departure(earlier) * plain.departure(earlier);
            pairs++;
          }
        }
      }
    }
    return squares > 0
        ? Math.max(0, Math.min(1, products / squares)) * pairs / (pairs + PAIRS_TO_BELIEVE)
        : 0;
  }

  /** For each fold that had begun by the cutoff, each member's log error over its pool's mean. */
  private static List<Map<String, Double>> records(
      SeriesDraft series, ModelDraft model, ToIntFunction<Window> cutoff) {
    List<Map<String, Double>> records = new ArrayList<>();
    for (int w = 0; w < series.windows().size(); w++) {
      Window window = series.windows().get(w);
      Trajectory forecast = model.trajectories().get(w);
      int known = window.stepsKnownAt(cutoff.applyAsInt(window));
      if (known > 0 && forecast != null && forecast.votes() != null) {
        records.add(record(window, forecast.votes(), known));
      }
    }
    return records;
  }

  private static Map<String, Double> record(Window window, List<Vote> votes, int known) {
    // Absolute errors would reward forecasting nothing.
    boolean squared = window.history().isSparse();
    double[] errors = new double[votes.size()];
    double usual = 0;
    for (int i = 0; i < errors.length; i++) {
      for (int step = 0; step < known; step++) {
        double error = Math.abs(window.actuals()[step] - votes.get(i).mean()[step]);
        errors[i] += Double.isNaN(error) ? 0 : squared ? error * error : error;
      }
      errors[i] = squared ? Math.sqrt(errors[i]) : errors[i];
      usual += errors[i] / errors.length;
    }
    Map<String, Double> record = new LinkedHashMap<>();
    for (int i = 0; usual > 0 && Double.isFinite(usual) && i < errors.length; i++) {
      record.put(
          votes.get(i).member(),
          StrictMath.log((errors[i] / usual + LEAST_RATIO) / (1 + LEAST_RATIO)));
    }
    return record;
  }
}
