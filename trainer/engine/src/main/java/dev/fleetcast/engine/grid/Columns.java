package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.features.Covariate;
import dev.fleetcast.engine.features.Levels;
import dev.fleetcast.engine.shard.SeriesRows;
import dev.fleetcast.engine.source.Projection;
import dev.fleetcast.engine.source.TextKey;
import dev.fleetcast.models.Driver;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Lays the covariates of a series' rows on its grid, with categories as their codes. */
final class Columns {
  private final List<Covariate> covariates;
  private final @Nullable Levels[] levels;
  private final int firstColumn;

  Columns(List<Covariate> covariates, Projection projection) {
    this.covariates = covariates;
    firstColumn = projection.values().size() - covariates.size();
    levels =
        covariates.stream()
            .map(each -> each.facts().isCategory() ? new Levels(each.facts()) : null)
            .toArray(Levels[]::new);
  }

  /**
   * One array a covariate, NaN where it has no value. A static one has length 1.
   *
   * @param positions each row's period
   * @param repeats null if no two rows share a period
   */
  double[][] place(SeriesRows rows, int[] positions, int periods, @Nullable Repeats repeats) {
    double[][] columns = new double[covariates.size()][];
    for (int i = 0; i < columns.length; i++) {
      if (covariates.get(i).role() == Driver.Role.STATIC) {
        columns[i] = new double[] {onlyValue(rows, i)};
        continue;
      }
      double[] byRow = rows.column(firstColumn + i);
      Levels codes = levels[i];
      if (codes != null) {
        Arrays.setAll(byRow, row -> Double.isNaN(byRow[row]) ? byRow[row] : codes.code(byRow[row]));
      }
      columns[i] =
          onGrid(
              byRow,
              positions,
              periods,
              repeats,
              codes == null ? Repeats::mean : Repeats::firstLevel);
    }
    return columns;
  }

  /** One value a period, by this rule where rows share one, and NaN where there is none. */
  static double[] onGrid(
      double[] byRow,
      int[] positions,
      int periods,
      @Nullable Repeats repeats,
      ToDoubleFunction<double[]> rule) {
    double[] values = new double[periods];
    Arrays.fill(values, Double.NaN);
    if (repeats != null) {
      repeats.mergeCovariate(byRow, rule, values);
    } else {
      for (int row = 0; row < byRow.length; row++) {
        values[positions[row]] = byRow[row];
      }
    }
    return values;
  }

  /** The scan has shown that all rows which have a value agree. */
  private double onlyValue(SeriesRows rows, int covariate) {
    Levels codes = levels[covariate];
    for (int row = 0; row < rows.size(); row++) {
      double value = rows.value(firstColumn + covariate, row);
      if (codes == null ? !Double.isNaN(value) : value != TextKey.EMPTY) {
        // Adding zero turns minus zero into zero, whichever row came first.
        return codes == null ? value + 0.0 : codes.code(value);
      }
    }
    return Double.NaN;
  }
}
