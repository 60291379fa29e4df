package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a forecasting model is asked to learn, in whichever mode.
 *
 * @param table as {@code bq://project.dataset.table}
 * @param transformed the columns that have a transformation
 */
record Recipe(
    String table,
    Columns columns,
    Set<String> transformed,
    int horizon,
    int context,
    String objective,
    List<Double> quantiles,
    boolean probabilistic) {
  static final String QUANTILE_LOSS = "minimize-quantile-loss";

  /** The roles of a table's columns. */
  record Columns(
      String id,
      String time,
      String target,
      String split,
      List<String> attributes,
      List<String> available,
      List<String> unavailable) {

    List<String> features() {
      return Stream.of(attributes, available, unavailable).flatMap(List::stream).toList();
    }
  }

  /** Refuses what does not depend on the data. */
  Recipe {
    require(
        columns.available().contains(columns.time()), "The time must be available at forecast.");
    require(
        columns.unavailable().contains(columns.target()),
        "The target must be unavailable at forecast.");
    List<String> features = columns.features();
    require(
        new HashSet<>(features).size() == features.size(), "A column has two roles: " + features);
    require(
        transformed.equals(new HashSet<>(features)),
        "The transformations are for " + transformed + ", but the features are " + features);
    require(horizon >= 1 && horizon <= 1_000, "The forecast horizon must be 1 to 1,000.");
    require(context >= 0 && context <= 1_000, "The context window must be 0 to 1,000.");
    require(
        objective.matches("minimize-(rmse|mae|rmsle|rmspe|wape-mae|mape|quantile-loss)"),
        "Unknown objective " + objective);
    boolean quantileLoss = objective.equals(QUANTILE_LOSS);
    require(!quantileLoss || !probabilistic, "Probabilistic inference excludes quantile loss.");
    require(!quantileLoss || !quantiles.isEmpty(), "Quantile loss needs quantiles.");
    require(
        quantiles.isEmpty() || quantileLoss || probabilistic,
        "Quantiles need quantile loss or probabilistic inference.");
    require(
        quantiles.size() <= 5
            && quantiles.stream().filter(q -> q > 0 && q < 1).distinct().count()
                == quantiles.size(),
        "Give up to five distinct quantiles between 0 and 1.");
  }
}
