package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A learner on a series' lags and drivers: the settings and behaviour that all of them share. */
public interface LagModel extends FleetForecaster {
  String LAGS = "The earlier periods that are inputs. Default: the last few, and the seasons.";
  String ROLLING_MEANS = "The windows whose means are inputs. Default: two that suit the season.";
  String STRATEGY =
      "recursive feeds each step's forecast to the next; direct forecasts every step from the history. Default: direct if a driver is constrained, else recursive.";
  String TRAINING_MODE = "local fits a model to each series; global fits one to the fleet.";
  String SCALING =
      "log learns relative changes of series that are never negative; linear, amounts.";
  String MAX_ROWS = "The most rows to train on. Beyond it, a seeded sample is taken.";
  String LOSS =
      "huber is not led by outliers; squared aims at the mean on the learning scale. Default: squared if over 30% of the values are zero, else huber.";
  int DEFAULT_MAX_ROWS = 250_000;

  /** How later steps are forecast. */
  enum Strategy {
    RECURSIVE,
    DIRECT
  }

  /** What one model learns from. */
  enum TrainingMode {
    LOCAL,
    GLOBAL
  }

  /** The scale on which the target is learned. */
  enum Scaling {
    LOG,
    LINEAR
  }

  /**
   * What boosting makes small. Huber's loss is the square of a small error, and the size of a large
   * one.
   */
  enum Loss {
    HUBER,
    SQUARED
  }

  @Nullable List<Integer> lags();

  @Nullable List<Integer> rollingMeans();

  @Nullable Strategy strategy();

  TrainingMode trainingMode();

  Scaling scaling();

  /** What turns rows into a function. Only this loads a library. */
  Learner learner();

  /** The same, once it is known whether the target is often zero. */
  default Learner learner(boolean sparse) {
    return learner();
  }

  @Override
  default Set<Driver.Role> takes() {
    Set<Driver.Role> roles = EnumSet.allOf(Driver.Role.class);
    if (!learnsFromFleet()) {
      roles.remove(Driver.Role.STATIC);
    }
    return roles;
  }

  @Override
  default Optional<String> obstacle() {
    return learner().obstacle();
  }

  @Override
  default boolean learnsFromFleet() {
    return trainingMode() == TrainingMode.GLOBAL;
  }

  @Override
  default FittedModel fit(Series history) {
    return Training.local(this, history).fit(history);
  }

  @Override
  default String learn(List<Series> sample, long seed, int threads) {
    return Training.global(this, sample, seed, threads).text();
  }

  @Override
  default Forecaster using(String learned) {
    return Learned.read(learned, learner());
  }
}
