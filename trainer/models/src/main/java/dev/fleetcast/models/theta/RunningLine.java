package dev.fleetcast.models.theta;

/** The least-squares line through the values added so far, with time counted from 1. */
final class RunningLine {
  private double count;
  private double sum;
  private double moment;
  private double intercept;
  private double slope;

  RunningLine copy() {
    RunningLine copy = new RunningLine();
    copy.count = count;
    copy.sum = sum;
    copy.moment = moment;
    copy.intercept = intercept;
    copy.slope = slope;
    return copy;
  }

  void add(double value) {
    count++;
    sum += value;
    moment += count * value;
    if (count == 1) {
      intercept = value;
      return;
    }
    double middle = (count + 1) / 2;
    double spread = count * count - 1;
    double inverse = 1 / (count * spread);
    slope = 12 * (moment - middle * sum) * inverse;
    intercept = sum * spread * inverse - middle * slope;
  }

  double intercept() {
    return intercept;
  }

  double slope() {
    return slope;
  }
}
