package dev.fleetcast.engine.calibration;

/**
 * How a pool's errors are to be read.
 *
 * @param normalised whether they are in the model's own band widths, which then are a fair guess
 * @param sparse whether they are of demand that is often zero, where -1 stands for a zero
 * @param shifted whether the point forecast is shifted by them too
 */
record Shape(boolean normalised, boolean sparse, boolean shifted) {
  /** Whether an error grows with its series' record. A zero stays a zero. */
  boolean scales(double error) {
    return !sparse || error > 0;
  }

  /** A fleet that ran high in a few folds is no likelier to do so again, unless zeros cause it. */
  boolean keepsBias() {
    return sparse || shifted;
  }
}
