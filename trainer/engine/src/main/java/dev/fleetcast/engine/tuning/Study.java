package dev.fleetcast.engine.tuning;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.HpoConfig;
import dev.fleetcast.models.Forecaster;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import tools.jackson.databind.node.ObjectNode;

/** One seeded search over a model's parameters. It starts from the authored setting. */
final class Study {
  /** Trials that look anywhere, before the later ones close in. */
  private static final int LEAST_EXPLORING = 4;

  /** After this many draws with no new setting, a small space counts as exhausted. */
  private static final int MOST_DRAWS = 200;

  private static final int DRAWS_NEAR_BEST = 5;

  private final Space space;
  private final HpoConfig config;
  private final SplittableRandom random;
  private final Set<ObjectNode> drawn = new HashSet<>();

  /** Best first; the earlier of two equals stays ahead. */
  private final List<Trial> ranked = new ArrayList<>();

  @SuppressWarnings("ArrayRecordComponent")
  private record Trial(double[] point, ObjectNode values, double loss) {}

  private Study(Space space, HpoConfig config, long seed) {
    this.space = space;
    this.config = config;
    random = new SplittableRandom(seed);
  }

  /**
   * The best setting that was tried.
   *
   * @param fixed the keys of parameters that keep their values
   * @param loss never NaN
   * @param fitsPerTrial what one call of it costs; with none there is nothing to search on
   */
  static Tuned run(
      Forecaster authored,
      Set<String> fixed,
      HpoConfig config,
      long seed,
      ToDoubleFunction<Forecaster> loss,
      long fitsPerTrial) {
    if (fitsPerTrial == 0) {
      return Tuned.NOT;
    }
    Study study = new Study(new Space(authored, fixed), config, seed);
    ObjectNode own = study.space.authoredValues();
    study.drawn.add(own);
    study.ranked.add(new Trial(study.space.authoredPoint(), own, loss.applyAsDouble(authored)));
    boolean more = true;
    while (more && study.ranked.size() < config.nTrials()) {
      more = study.tryAnother(loss);
    }
    int trials = study.ranked.size();
    return new Tuned(
        Json.MAPPER.writeValueAsString(study.ranked.get(0).values), trials, trials * fitsPerTrial);
  }

  private boolean tryAnother(ToDoubleFunction<Forecaster> loss) {
    int[] choices = space.choices();
    boolean closesIn =
        config.engine() == HpoConfig.Engine.TPE
            && ranked.size() > Math.max(LEAST_EXPLORING, config.nTrials() / 4);
    for (int draws = 0; draws < MOST_DRAWS; draws++) {
      double[] point = new double[choices.length];
      if (closesIn && draws < DRAWS_NEAR_BEST) {
        point = new Parzen(choices, ranked.stream().map(Trial::point).toList()).propose(random);
      } else {
        Arrays.setAll(point, axis -> random.nextDouble());
      }
      ObjectNode values = space.valuesAt(point);
      Forecaster model = drawn.add(values) ? space.with(values) : null;
      if (model != null) {
        ranked.add(new Trial(point, values, loss.applyAsDouble(model)));
        ranked.sort(Comparator.comparingDouble(Trial::loss));
        return true;
      }
    }
    return false;
  }
}
