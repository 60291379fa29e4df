package dev.fleetcast.models.ets;

import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.Description;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.Tune;
import dev.fleetcast.models.ets.Form.Component;
import dev.fleetcast.models.season.Decomposition;
import java.util.ArrayList;
import java.util.List;

/** Exponential smoothing over the ETS family, with the forms weighted by a criterion. */
public record AutoEts(
    @Description("The information criterion that weighs the forms.") @Tune Criterion criterion,
    @Description("Whether to try damped trends.") @Tune boolean allowDamped,
    @Description("Whether to try multiplicative trends, which are slower and can grow fast.")
        boolean allowMultiplicativeTrend)
    implements Forecaster {
  /** Every parameter at its default. */
  public static final AutoEts DEFAULTS = new AutoEts(Criterion.AICC, true, false);

  /** Points beyond a form's parameters: one for the variance and two to define AICc. */
  private static final int SPARE_POINTS = 3;

  private static final List<Form> FAMILY = family();

  /** Checks the criterion. */
  public AutoEts {
    if (criterion == null) {
      throw new IllegalArgumentException("criterion must be aicc, aic or bic, but is null");
    }
  }

  @Override
  public FittedModel fit(Series history) {
    return fit(new Decomposition(history));
  }

  /** Fits a history that is already decomposed. */
  public FittedModel fit(Decomposition decomposition) {
    int fewest = FAMILY.get(0).parameterCount(1) + SPARE_POINTS;
    CannotFitException.requirePoints(decomposition.history(), fewest, "the simplest form");
    List<Form> forms = new ArrayList<>(FAMILY.size());
    for (Form form : FAMILY) {
      if (allows(form) && suits(form, decomposition)) {
        forms.add(form);
      }
    }
    return new Contest(decomposition, criterion).fit(forms);
  }

  private boolean allows(Form form) {
    return (allowDamped || !form.damped()) && (allowMultiplicativeTrend || !form.multipliesTrend());
  }

  private static boolean suits(Form form, Decomposition decomposition) {
    Series history = decomposition.history();
    boolean hasPattern =
        switch (form.season()) {
          case NONE -> true;
          case ADDITIVE -> decomposition.additive() != null;
          case MULTIPLICATIVE -> decomposition.multiplicative() != null;
        };
    return hasPattern
        && (decomposition.suitsRatios() || !form.multipliesError())
        && history.length() >= form.parameterCount(history.seasonLength()) + SPARE_POINTS;
  }

  /** The simplest first, which is how ties fall. */
  private static List<Form> family() {
    List<Form> forms = new ArrayList<>();
    for (Component season : Component.values()) {
      for (Component trend : Component.values()) {
        for (Component error : List.of(Component.ADDITIVE, Component.MULTIPLICATIVE)) {
          boolean multiplies =
              trend == Component.MULTIPLICATIVE || season == Component.MULTIPLICATIVE;
          // Additive errors give a form that multiplies an infinite forecast variance.
          if (multiplies && error == Component.ADDITIVE) {
            continue;
          }
          forms.add(new Form(error, trend, false, season));
          if (trend != Component.NONE) {
            forms.add(new Form(error, trend, true, season));
          }
        }
      }
    }
    return List.copyOf(forms);
  }
}
