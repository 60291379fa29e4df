package dev.fleetcast.models.statespace;

/**
 * A linear Gaussian model whose value is the sum of some states, plus noise. Variances are
 * multiples of one unknown variance, which the data decide in closed form.
 *
 * @param observed the states that add up to the value
 * @param noise the variance of the noise
 * @param disturbance the covariance of what each period adds to the states
 * @param start the covariance of the first state, apart from its diffuse directions
 * @param diffuse the directions, one a row, in which nothing is known of the first state
 * @param opening how many first values tell those directions clearly apart
 */
@SuppressWarnings("ArrayRecordComponent")
public record StateSpace(
    Transition transition,
    int[] observed,
    double noise,
    double[][] disturbance,
    double[][] start,
    double[][] diffuse,
    int opening) {
  int size() {
    return start.length;
  }

  /** Corrects a state by its share of an error, and carries it to the next period. */
  void advance(double[] state, double[] gain, double error, double[] work) {
    for (int i = 0; i < state.length; i++) {
      work[i] = state[i] + gain[i] * error;
    }
    transition.times(work, state);
  }

  /** The value that a state implies. */
  double observe(double[] state) {
    double sum = 0;
    for (int index : observed) {
      sum += state[index];
    }
    return sum;
  }
}
