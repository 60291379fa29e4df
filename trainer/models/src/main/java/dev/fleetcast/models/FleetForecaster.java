package dev.fleetcast.models;

import java.util.List;

/** A model that can learn once from many series, and then forecast any series without a fit. */
public interface FleetForecaster extends Forecaster {
  /** Whether its settings ask for that. If not, it is fitted to each series like any other. */
  boolean learnsFromFleet();

  /** The most periods that it trains on, from which the size of its sample follows. */
  int maxRows();

  /**
   * Learns from a sample. The text is the same for any number of threads.
   *
   * @return what was learned, as text that {@link #using} reads
   * @throws CannotFitException if the sample has nothing to learn from
   */
  String learn(List<Series> sample, long seed, int threads);

  /** A thread-safe forecaster that applies what was learned. */
  Forecaster using(String learned);
}
