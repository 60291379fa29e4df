package dev.fleetcast.models.statespace;

import java.util.Arrays;

/** The sparse square matrix that carries a state from one period to the next. */
public final class Transition {
  private final int size;
  private int[] rows;
  private int[] columns;
  private double[] values;
  private int count;

  /** A matrix of zeros. */
  public Transition(int size) {
    this.size = size;
    rows = new int[2 * size];
    columns = new int[2 * size];
    values = new double[2 * size];
  }

  /** Sets an element, once. Rows must be set in order. */
  public void set(int row, int column, double value) {
    if (value == 0) {
      return;
    }
    if (count == rows.length) {
      rows = Arrays.copyOf(rows, 2 * count);
      columns = Arrays.copyOf(columns, 2 * count);
      values = Arrays.copyOf(values, 2 * count);
    }
    rows[count] = row;
    columns[count] = column;
    values[count++] = value;
  }

  /** Writes T x. */
  void times(double[] vector, double[] product) {
    Arrays.fill(product, 0);
    for (int entry = 0; entry < count; entry++) {
      product[rows[entry]] += values[entry] * vector[columns[entry]];
    }
  }

  /**
   * Replaces a symmetric P by T P T' + Q.
   *
   * @param work any array of the matrix's size
   */
  void carry(double[][] covariance, double[][] disturbance, double[][] work) {
    int entry = 0;
    for (int i = 0; i < size; i++) {
      double[] row = work[i];
      if (entry < count && rows[entry] == i && values[entry] == 1) {
        System.arraycopy(covariance[columns[entry++]], 0, row, 0, size);
      } else {
        Arrays.fill(row, 0);
      }
      for (; entry < count && rows[entry] == i; entry++) {
        double[] source = covariance[columns[entry]];
        double value = values[entry];
        for (int j = 0; j < size; j++) {
          row[j] += value * source[j];
        }
      }
    }
    for (int i = 0; i < size; i++) {
      double[] row = covariance[i];
      double[] source = work[i];
      System.arraycopy(disturbance[i], 0, row, 0, i + 1);
      for (int e = 0; e < count && rows[e] <= i; e++) {
        row[rows[e]] += values[e] * source[columns[e]];
      }
      for (int j = 0; j < i; j++) {
        covariance[j][i] = row[j];
      }
    }
  }
}
