package dev.fleetcast.models.learn;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Turns rows of numbers into a function. It knows nothing of time, and serves every thread. */
public interface Learner {
  /** The result depends on the rows and the seed alone. */
  Predictor train(Rows rows, long seed, int threads);

  /** Reads what {@link Predictor#lines} wrote. */
  Predictor read(List<String> lines, List<Column> columns);

  /** A cheaper learner that errs about as much, to measure errors on held-out periods. */
  default Learner pilot() {
    return this;
  }

  /**
   * How many of the direct strategy's steps get a model each. Later ones share, with the step as an
   * input, which trees can combine with the others and a line cannot.
   */
  default int singleSteps() {
    return 16;
  }

  /** Why it cannot run on this machine, with the fix; empty if it can. */
  default Optional<String> obstacle() {
    return Optional.empty();
  }

  /** What was learned. It is thread-safe. */
  interface Predictor {
    double predict(float[] row);

    /** Itself as lines of text. */
    List<String> lines();

    /** What the fit chose, and what made it. */
    default Map<String, Object> parameters() {
      return Map.of();
    }
  }

  /**
   * One input.
   *
   * @param levels 0 for a number; else its values are codes below this
   * @param monotone 1 or -1 if the prediction must only rise or only fall with it
   */
  record Column(String name, int levels, int monotone) {}

  /**
   * Finite training data, whose labels are of the order of 1.
   *
   * @param cells row after row
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Rows(List<Column> columns, float[] cells, float[] labels) {
    int count() {
      return labels.length;
    }

    float[] row(int index) {
      return Arrays.copyOfRange(cells, index * columns.size(), (index + 1) * columns.size());
    }

    /** The columns' constraints as the native libraries take them. */
    String constraints() {
      return columns.stream()
          .map(c -> Integer.toString(c.monotone()))
          .collect(Collectors.joining(","));
    }

    boolean isConstrained() {
      return columns.stream().anyMatch(column -> column.monotone() != 0);
    }
  }
}
