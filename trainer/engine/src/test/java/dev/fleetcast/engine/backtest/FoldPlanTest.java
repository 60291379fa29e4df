package dev.fleetcast.engine.backtest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.Configs;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.config.RunConfig;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FoldPlanTest {
  /** Three folds of 7 after 20 need 41 periods. */
  private static FoldPlan plan(String... settings) {
    String[] all =
        Stream.concat(Stream.of("data.horizon=7", "backtest.min_train=20"), Stream.of(settings))
            .toArray(String[]::new);
    return FoldPlan.of(Configs.with(all), 7, 100);
  }

  @Test
  void countsExpandingFoldsBackFromTheEnd() {
    assertThat(plan().foldsOf(100).list())
        .containsExactly(
            new Fold(0, 0, 79, 79, 86), new Fold(1, 0, 86, 86, 93), new Fold(2, 0, 93, 93, 100));
  }

  @Test
  void slidesAWindowAndLeavesAGap() {
    assertThat(
            plan(
                    "backtest.scheme=sliding",
                    "backtest.gap=2",
                    "backtest.n_folds=2",
                    "backtest.step=3")
                .foldsOf(100)
                .list())
        .containsExactly(new Fold(0, 68, 88, 90, 97), new Fold(1, 71, 91, 93, 100));
  }

  @Test
  void adaptsByDroppingTheOldestFolds() {
    assertThat(plan().foldsOf(41).list()).hasSize(3);
    assertThat(plan().foldsOf(40).list()).extracting(Fold::id).containsExactly(1, 2);
    assertThat(plan().foldsOf(26).list()).isEmpty();
    assertThat(plan("backtest.min_folds=3").foldsOf(40).list()).isEmpty();
  }

  @Test
  void followsTheOtherShortSeriesPolicies() {
    assertThat(plan("backtest.short_series=overlap").foldsOf(32).list())
        .extracting(Fold::scoreFrom)
        .containsExactly(21, 23, 25);
    FoldPlan shrinking = plan("backtest.short_series=shrink_train", "backtest.min_train_floor=10");
    assertThat(shrinking.foldsOf(35).list()).extracting(Fold::trainTo).containsExactly(14, 21, 28);
    assertThat(shrinking.foldsOf(30).list()).extracting(Fold::trainTo).containsExactly(16, 23);
    assertThat(plan("backtest.short_series=skip").foldsOf(40).list()).isEmpty();
    assertThatThrownBy(() -> plan("backtest.short_series=error").checkLength("a", 40))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("need 41", "\"a\" has 40");
  }

  @Test
  void fitsWhatIsUnsetToTheData() {
    RunConfig year = Configs.with("data.horizon=12");
    assertThat(FoldPlan.of(year, 12, 120).minTrain()).isEqualTo(24);
    assertThat(FoldPlan.of(year, 12, 30).foldsOf(30).list())
        .containsExactly(new Fold(2, 0, 18, 18, 30));
    assertThat(
            FoldPlan.of(Configs.with("data.horizon=12", "backtest.scheme=sliding"), 12, 120)
                .window())
        .isEqualTo(84);
    assertThat(FoldPlan.of(Configs.with("backtest.enabled=false"), 12, 120)).isNull();
  }
}
