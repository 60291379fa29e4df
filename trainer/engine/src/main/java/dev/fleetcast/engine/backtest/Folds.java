package dev.fleetcast.engine.backtest;

import java.util.List;

/** The folds that one series gets, oldest first, with the step and training floor they needed. */
public record Folds(List<Fold> list, int step, int minTrain) {
  /** With the backtest off. */
  public static final Folds NONE = new Folds(List.of(), 0, 0);
}
