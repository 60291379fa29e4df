package dev.fleetcast.models.catalog;

import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.arima.AutoArima;
import dev.fleetcast.models.arima.Sarimax;
import dev.fleetcast.models.auto.Auto;
import dev.fleetcast.models.ces.AutoCes;
import dev.fleetcast.models.ets.AutoEts;
import dev.fleetcast.models.ets.HoltWinters;
import dev.fleetcast.models.intermittent.Adida;
import dev.fleetcast.models.intermittent.Croston;
import dev.fleetcast.models.intermittent.Imapa;
import dev.fleetcast.models.learn.LightGbm;
import dev.fleetcast.models.learn.RandomForest;
import dev.fleetcast.models.learn.RegressionLags;
import dev.fleetcast.models.learn.Tribuo;
import dev.fleetcast.models.learn.XgBoost;
import dev.fleetcast.models.naive.NaiveDrift;
import dev.fleetcast.models.naive.NaiveMean;
import dev.fleetcast.models.naive.NaiveMovingAverage;
import dev.fleetcast.models.naive.NaiveSeasonal;
import dev.fleetcast.models.prophet.Prophet;
import dev.fleetcast.models.spectrum.Fft;
import dev.fleetcast.models.stl.Mstl;
import dev.fleetcast.models.stl.StlBagging;
import dev.fleetcast.models.structural.Kalman;
import dev.fleetcast.models.structural.Ucm;
import dev.fleetcast.models.tbats.Tbats;
import dev.fleetcast.models.theta.AutoTheta;
import dev.fleetcast.models.theta.Theta;
import java.util.List;

/** The models that a config can name. */
public final class Models {
  private static final List<Entry> ALL =
      List.of(
          new Entry("naive_mean", "The mean of the history", new NaiveMean()),
          new Entry("naive_seasonal", "The last season, repeated", new NaiveSeasonal()),
          new Entry("naive_drift", "The line through the first and last values", new NaiveDrift()),
          new Entry("naive_moving_average", "The recent mean", new NaiveMovingAverage(null)),
          new Entry(
              "theta", "Exponential smoothing with half the history's slope", new Theta(true)),
          new Entry("auto_theta", "Four Theta variants, weighted by fit", AutoTheta.DEFAULTS),
          new Entry("holtwinters", "Smoothing with additive trend and season", new HoltWinters()),
          new Entry("autoets", "The ETS family, weighted by fit", AutoEts.DEFAULTS),
          new Entry("auto_ces", "Complex exponential smoothing, weighted by fit", AutoCes.DEFAULTS),
          new Entry("tbats", "Smoothing with several trigonometric seasons", Tbats.DEFAULTS),
          new Entry("croston", "Sparse demand's size and frequency, smoothed", Croston.DEFAULTS),
          new Entry("adida", "Sparse demand, smoothed in buckets", new Adida()),
          new Entry("imapa", "Sparse demand, averaged over bucket widths", new Imapa()),
          new Entry("mstl", "One or more seasons by STL, and autoets for the rest", Mstl.DEFAULTS),
          new Entry("prophet", "A piecewise trend, Fourier seasons and drivers", Prophet.DEFAULTS),
          new Entry("stl_bagging", "Robust STL, and ARIMA on resamples", StlBagging.DEFAULTS),
          new Entry("fft", "A polynomial trend and the strongest waves", Fft.DEFAULTS),
          new Entry(
              "regression_lags", "Ridge regression on lags and drivers", RegressionLags.DEFAULTS),
          new Entry("random_forest", "A random forest on lags and drivers", RandomForest.DEFAULTS),
          new Entry("xgboost", "XGBoost's boosted trees on lags and drivers", XgBoost.DEFAULTS),
          new Entry("lightgbm", "LightGBM's boosted trees on lags and drivers", LightGbm.DEFAULTS),
          new Entry("tribuo", "Any Tribuo regression trainer on lags and drivers", Tribuo.DEFAULTS),
          new Entry("auto_arima", "Seasonal ARIMA, with its orders searched", AutoArima.DEFAULTS),
          new Entry("sarimax", "Seasonal ARIMA of given orders", Sarimax.DEFAULTS),
          new Entry("ucm", "A drifting level, slope and season", new Ucm()),
          new Entry("kalman", "A drifting trend and harmonics, with an AR part", Kalman.DEFAULTS),
          new Entry("auto", "A weighted pool that suits each series", new Auto()));

  private Models() {}

  /** Every model, in the order to list them. */
  public static List<Entry> all() {
    return ALL;
  }

  /**
   * One model.
   *
   * @param name what a config calls it
   * @param description one line for a listing
   * @param defaults its record with every parameter at the default
   */
  public record Entry(String name, String description, Forecaster defaults) {}
}
