package dev.fleetcast.automl.bqml;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;

/** What BigQuery's on-demand pricing asks for a branch. Each cut is taken as the whole panel. */
final class Prices {
  private static final double TEBIBYTE = 1L << 40;
  private static final double QUERY_DOLLARS = 6.25;
  private static final double TRAINING_DOLLARS = 312.5;
  private static final long LEAST_BYTES = 10L << 20;

  /** An id of twenty characters, a time and a target. */
  private static final int ROW_BYTES = 38;

  /** A cut's own columns of positions and times. */
  private static final int STAGED_BYTES = 25;

  /** Cutting, finding the horizon, forecasting and collecting each read most of a cut. */
  private static final int SCANS_PER_CUT = 4;

  private static final String BASIS = "on-demand prices in us-central1, late 2026";

  private Prices() {}

  static Quote ofQueries(RunConfig config, PanelSize size) {
    return new Quote(
        0,
        0,
        queryDollars(config, size),
        Text.format("$%.2f a TiB queried (%s)", QUERY_DOLLARS, BASIS));
  }

  /** Training is billed on its input's bytes, once for each candidate model. */
  static Quote ofTraining(RunConfig config, PanelSize size, int candidates) {
    double input =
        tebibytes(size, ROW_BYTES + Double.BYTES * config.features().futureCovariates().size());
    return new Quote(
        cuts(config),
        0,
        queryDollars(config, size) + cuts(config) * input * candidates * TRAINING_DOLLARS,
        Text.format(
            "$%.2f a TiB trained on, times %s, and $%.2f a TiB queried (%s)",
            TRAINING_DOLLARS, Text.count(candidates, "candidate model"), QUERY_DOLLARS, BASIS));
  }

  private static double queryDollars(RunConfig config, PanelSize size) {
    FeaturesConfig features = config.features();
    int covariates =
        features.futureCovariates().size()
            + features.pastCovariates().size()
            + features.staticCovariates().size();
    return (1 + SCANS_PER_CUT * cuts(config))
        * tebibytes(size, ROW_BYTES + STAGED_BYTES + Double.BYTES * covariates)
        * QUERY_DOLLARS;
  }

  private static double tebibytes(PanelSize size, int rowBytes) {
    return Math.max(LEAST_BYTES, (double) size.series() * size.meanLength() * rowBytes) / TEBIBYTE;
  }

  private static int cuts(RunConfig config) {
    return 1 + (config.backtest().enabled() ? config.backtest().nFolds() : 0);
  }
}
