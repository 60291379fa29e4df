package dev.fleetcast.engine.plan;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.ComputeConfig;
import java.util.Map;
import java.util.Optional;

/** The quotes of a run's cloud models, by name, which {@code compute.budget_usd} limits. */
public record Quotes(Map<String, Quote> byModel) {
  /** Such as "2 trainings, 3.0 node hours, about $58.55". */
  public String describe() {
    double nodeHours =
        byModel.values().stream().mapToDouble(Quote::nodeHours).reduce(0, Double::sum);
    return Text.format(
        "%s, %sabout $%,.2f",
        Text.count(byModel.values().stream().mapToInt(Quote::trainings).sum(), "training"),
        nodeHours == 0 ? "" : Text.format("%,.1f node hours, ", nodeHours),
        dollars());
  }

  /** The cause and the fix, if they pass the budget. */
  public Optional<String> excess(ComputeConfig compute) {
    return dollars() <= compute.budgetUsd()
        ? Optional.empty()
        : Optional.of(
            Text.format(
                "The cloud models (%s) pass compute.budget_usd, which is $%,.2f. Raise it, or list fewer models, folds or node hours; fleetcast plan shows each model's share.",
                describe(), compute.budgetUsd()));
  }

  public void requireWithin(ComputeConfig compute) {
    Optional<String> excess = excess(compute);
    if (excess.isPresent()) {
      throw new InputException(excess.get());
    }
  }

  private double dollars() {
    return Math.ceil(
            100 * byModel.values().stream().mapToDouble(Quote::dollars).reduce(0, Double::sum))
        / 100;
  }
}
