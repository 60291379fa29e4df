package dev.fleetcast.models.learn;

import dev.fleetcast.models.learn.Learner.Column;
import dev.fleetcast.models.learn.Learner.Rows;
import dev.fleetcast.models.numeric.Sums;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns rows into standardised numbers, for learners that know no categories. */
record Encoding(List<Term> terms) {
  /** A category's rarer levels have no term of their own. */
  private static final int MOST_LEVELS = 100;

  private static final int NUMBER = -1;

  /** A number that varied, or a flag for a level that occurred. */
  record Term(int column, int level, double mean, double spread) {
    double of(float[] cells, int at) {
      float cell = cells[at + column];
      return ((level == NUMBER ? cell : cell == level ? 1 : 0) - mean) / spread;
    }

    String line() {
      return "term " + column + " " + level + " " + mean + " " + spread;
    }
  }

  static Encoding of(Rows rows) {
    List<Term> terms = new ArrayList<>();
    int width = rows.columns().size();
    double[] values = new double[rows.count()];
    for (int c = 0; c < width; c++) {
      for (int i = 0; i < values.length; i++) {
        values[i] = rows.cells()[i * width + c];
      }
      Column column = rows.columns().get(c);
      if (column.levels() > 0) {
        addLevels(terms, c, column.levels(), values);
        continue;
      }
      double mean = Sums.mean(values, 0, values.length);
      double spread = Math.sqrt(Sums.squaresAbout(values, mean) / values.length);
      if (spread > 0) {
        terms.add(new Term(c, NUMBER, mean, spread));
      }
    }
    return new Encoding(terms);
  }

  /** Reads the lines of terms among others. */
  static Encoding read(List<String> lines) {
    return new Encoding(
        lines.stream()
            .filter(line -> line.startsWith("term "))
            .map(line -> line.split(" ", -1))
            .map(
                w ->
                    new Term(
                        Integer.parseInt(w[1]),
                        Integer.parseInt(w[2]),
                        Double.parseDouble(w[3]),
                        Double.parseDouble(w[4])))
            .toList());
  }

  /** Its lines, and then another. */
  List<String> linesAnd(String last) {
    return Stream.concat(terms.stream().map(Term::line), Stream.of(last)).toList();
  }

  /** A row's terms. */
  double[] apply(float[] row) {
    double[] values = new double[terms.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = terms.get(i).of(row, 0);
    }
    return values;
  }

  /** Flags are not stretched, so that a penalty holds a rare level back more than a common one. */
  private static void addLevels(List<Term> terms, int column, int levels, double[] values) {
    int[] counts = new int[levels];
    for (double value : values) {
      counts[(int) value]++;
    }
    IntStream.range(0, levels)
        .filter(level -> counts[level] > 0 && counts[level] < values.length)
        .boxed()
        .sorted(Comparator.comparingInt(level -> -counts[level]))
        .limit(MOST_LEVELS)
        .forEach(
            level -> terms.add(new Term(column, level, (double) counts[level] / values.length, 1)));
  }
}
