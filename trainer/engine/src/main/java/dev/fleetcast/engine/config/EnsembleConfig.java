package dev.fleetcast.engine.config;

import dev.fleetcast.engine.Json;
import dev.fleetcast.models.Description;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The {@code ensemble} section: forecasts that combine the listed models, of any family. */
public record EnsembleConfig(
    @Description("Publishes a model, ensemble_STRATEGY, for each strategy.") boolean enabled,
    @Description("How to combine.") List<Strategy> strategies,
    @Description("One strategy, in place of the list.") @Nullable Strategy strategy,
    @Description("Leaves out models whose decision loss over the fleet is above this; 0 for none.")
        double pruneThreshold,
    @Description("Combines only this many of the fleet's best models.") @Nullable Integer topK,
    @Description("For champion: a model listed earlier wins if its loss is within this share.")
        double parsimonyMargin,
    @Description("Which variants, such as lightgbm@short, take part.")
        VariantPolicy variantPolicy) {

  static final EnsembleConfig DEFAULTS =
      new EnsembleConfig(false, List.of(Strategy.MEDIAN), null, 0, null, 0, VariantPolicy.ALL);

  /** A way to combine. */
  public enum Strategy {
    MEAN,
    MEDIAN,
    INVERSE_ERROR,
    CHAMPION,
    HORIZON_SPECIALIST,
    NNLS,
    RIDGE,
    XGB;

    /** Its {@code model_type}. */
    public String model() {
      return "ensemble_" + Json.name(this);
    }

    /** Whether it needs backtest errors. */
    public boolean learns() {
      return this != MEAN && this != MEDIAN;
    }
  }

  /** Which of a model's variants are members. */
  public enum VariantPolicy {
    ALL,
    BEST_PER_BASE_MODEL,
    PRIMARY_ONLY
  }

  public EnsembleConfig {
    if (strategy != null) {
      Checks.require(
          strategies.equals(List.of(Strategy.MEDIAN)) || strategies.equals(List.of(strategy)),
          "ensemble.strategy and ensemble.strategies differ. Keep one of them.");
      strategies = List.of(strategy);
      strategy = null;
    }
    Checks.require(
        !strategies.isEmpty()
            && strategies.stream().filter(Objects::nonNull).distinct().count() == strategies.size(),
        "ensemble.strategies is empty or names a strategy twice. List each that you want once.");
    Checks.require(
        pruneThreshold >= 0,
        "ensemble.prune_threshold is " + pruneThreshold + ". Set it to 0 or more.");
    Checks.range("ensemble.top_k", topK, 1, Integer.MAX_VALUE);
    Checks.share("ensemble.parsimony_margin", parsimonyMargin);
  }

  /** The {@code model_type} of each ensemble that is published. */
  public List<String> models() {
    return enabled ? strategies.stream().map(Strategy::model).toList() : List.of();
  }

  /** Whether it has settings, but was not turned on. */
  public boolean wasLeftOff() {
    return !enabled && !equals(DEFAULTS);
  }

  /** Whether backtest errors decide which models are members. */
  public boolean prunes() {
    return pruneThreshold > 0 || topK != null || variantPolicy == VariantPolicy.BEST_PER_BASE_MODEL;
  }

  void check(List<String> models, BacktestConfig backtest) {
    Checks.require(
        !enabled || models.size() > 1,
        "An ensemble needs two models or more. List another, or set ensemble.enabled=false.");
    Checks.require(
        !enabled
            || backtest.enabled()
            || !(prunes() || strategies.stream().anyMatch(Strategy::learns)),
        "The ensemble learns from backtest errors, but the backtest is off. Turn it on, or use only mean and median, with no pruning.");
    Checks.require(
        !enabled
            || variantPolicy != VariantPolicy.PRIMARY_ONLY
            || models.stream().anyMatch(name -> name.equals(ModelCatalog.baseOf(name))),
        "ensemble.variant_policy is primary_only, but every model is a variant. List a plain model, or remove that key.");
  }
}
