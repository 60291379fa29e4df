package dev.fleetcast.models.learn;

/** How many trees are grown, and the share of each that is kept. */
record Rounds(int trees, double rate) {
  private static final int PILOT_STRIDE = 4;

  /** Fewer, longer strides that go about as far. */
  Rounds pilot() {
    int fewer = (trees + PILOT_STRIDE - 1) / PILOT_STRIDE;
    return new Rounds(fewer, 1 - StrictMath.pow(1 - rate, (double) trees / fewer));
  }
}
