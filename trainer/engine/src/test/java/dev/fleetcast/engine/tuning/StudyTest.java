package dev.fleetcast.engine.tuning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Configs;
import dev.fleetcast.engine.config.HpoConfig;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.catalog.Models;
import dev.fleetcast.models.theta.Theta;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The search itself, on losses that are known. */
class StudyTest {
  record Bowl(
      @Tune(min = 0.001, max = 10, log = true) double rate,
      @Tune(max = 100) int depth,
      @Tune boolean damped,
      int fixed)
      implements Forecaster {
    Bowl {
      if (damped && depth > 90) {
        throw new IllegalArgumentException("too deep to damp");
      }
    }

    @Override
    public FittedModel fit(Series history) {
      throw new UnsupportedOperationException();
    }

    double loss() {
      return Math.abs(Math.log10(rate) + 1) / 4 + Math.abs(depth - 70) / 100.0 + (damped ? 0 : 0.2);
    }
  }

  private static final Bowl AUTHORED = new Bowl(5, 3, false, 42);

  private static Tuned search(
      Forecaster model, String engine, long seed, ToDoubleFunction<Forecaster> loss) {
    return Study.run(
        model,
        Set.of(),
        Configs.with("hpo.n_trials=30", "hpo.engine=" + engine).hpo(),
        seed,
        loss,
        2);
  }

  private static double meanLoss(String engine) {
    return IntStream.range(0, 40)
        .mapToObj(seed -> search(AUTHORED, engine, seed, model -> ((Bowl) model).loss()))
        .mapToDouble(tuned -> ((Bowl) tuned.applyTo(AUTHORED)).loss())
        .average()
        .orElseThrow();
  }

  @Test
  void closingInBeatsLookingAnywhere() {
    assertThat(meanLoss("tpe")).isLessThan(0.6 * meanLoss("random"));
  }

  @Test
  void theAuthoredSettingIsTriedFirstAndWinsATie() {
    List<Forecaster> tried = new ArrayList<>();
    Tuned tuned = search(AUTHORED, "tpe", 1, model -> tried.add(model) ? 1 : 0);
    assertThat(tried)
        .startsWith(AUTHORED)
        .hasSize(30)
        .doesNotHaveDuplicates()
        .allMatch(model -> ((Bowl) model).fixed() == 42);
    assertThat(tuned).isEqualTo(new Tuned("{\"rate\":5.0,\"depth\":3,\"damped\":false}", 30, 60));
  }

  @Test
  void everyRegisteredSpaceGivesValidSettingsAndASmallOneEndsEarly() {
    HpoConfig on = Configs.with("hpo.enabled=true", "models=theta").hpo();
    for (Models.Entry model : Models.all()) {
      if (on.tunes(model.defaults())) {
        List<Forecaster> tried = new ArrayList<>();
        Tuned tuned =
            search(model.defaults(), "tpe", 1, each -> tried.add(each) ? -tried.size() : 0);
        assertThat(tried).as(model.name()).hasSizeGreaterThan(1).doesNotHaveDuplicates();
        assertThat(tuned.applyTo(model.defaults())).isEqualTo(tried.get(tried.size() - 1));
      }
    }
    assertThat(search(new Theta(true), "tpe", 1, model -> 0).trials()).isEqualTo(2);
  }
}
