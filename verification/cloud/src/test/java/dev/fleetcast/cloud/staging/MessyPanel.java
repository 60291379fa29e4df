package dev.fleetcast.cloud.staging;

import dev.fleetcast.cloud.Panels;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.BiFunction;

/** Seeded rows with gaps, repeats, ragged ends, stock-outs and faults, under awkward names. */
final class MessyPanel {
  static final String COLUMNS =
      "`it's id` STRING, `order` DATETIME, `t` FLOAT64, `id` INT64, `end` DATE, `a: flag` BOOL,"
          + " price NUMERIC, deal INT64, display STRING, weather FLOAT64, brand STRING, size FLOAT64";

  static final List<String> SETTINGS =
      List.of(
          "models=[\"timesfm\"]",
          "data.ts_id_col=it's id",
          "data.date_col=order",
          "data.target_col=t",
          "data.end_col=end",
          "data.horizon=2",
          "backtest.n_folds=2",
          "backtest.min_train=4",
          "features.censored_col=\"a: flag\"",
          "features.future_covariates=[\"price\",\"deal\",\"display\"]",
          "features.past_covariates=[\"weather\"]",
          "features.static_covariates=[\"brand\",\"size\"]");

  static final int PERIODS = 18;

  /** Enough rows of covariates after the last target for any origin. */
  private static final int AHEAD = 3;

  private static final List<String> IDS =
      List.of(
          "",
          "plain",
          "o'clock\\",
          "${id} %s",
          "new\nline`",
          "😀",
          "�",
          "late",
          "early",
          "zeros",
          "repeats",
          "undecided",
          "off grid",
          "infinite",
          "ended",
          "empty");

  private final Random random;
  private final BiFunction<Integer, Integer, LocalDateTime> clock;
  private final List<List<Object>> rows = new ArrayList<>();

  private MessyPanel(long seed, BiFunction<Integer, Integer, LocalDateTime> clock) {
    random = new Random(seed);
    this.clock = clock;
  }

  /** The clock gives the time of a series' period, both counted from 0. */
  static List<List<Object>> rows(long seed, BiFunction<Integer, Integer, LocalDateTime> clock) {
    MessyPanel panel = new MessyPanel(seed, clock);
    for (int series = 0; series < IDS.size(); series++) {
      panel.addSeries(series);
    }
    return panel.rows;
  }

  private void addSeries(int series) {
    String id = IDS.get(series);
    int first = id.equals("late") ? PERIODS - 5 : series < 3 ? 0 : random.nextInt(3);
    int last =
        id.equals("early") ? PERIODS - 5 : PERIODS - 1 - (series > 3 ? random.nextInt(2) : 0);
    for (int period = first; period < PERIODS + AHEAD; period++) {
      boolean inner = period > first && period < PERIODS - 7;
      if (inner && !id.equals("plain") && random.nextInt(4) == 0) {
        continue;
      }
      Double target = period > last || id.equals("empty") ? null : target(id, period);
      add(series, period, target, period <= last, 1);
      if (period % 3 == 0 && period <= last && (id.equals("repeats") || id.equals("undecided"))) {
        add(series, period, target(id, period), true, id.equals("repeats") ? 2 : 1);
      }
    }
    if (id.equals("off grid")) {
      rows.get(rows.size() - 1).set(1, clock.apply(series, 5).plusMinutes(7));
    }
  }

  private Double target(String id, int period) {
    if (id.equals("infinite") && period >= 12 && period <= 14) {
      return Double.POSITIVE_INFINITY;
    }
    if (id.equals("zeros") && period < 7) {
      return 0.0;
    }
    return switch (id.equals("plain") ? 2 : random.nextInt(12)) {
      case 0 -> null;
      case 1 -> Double.NaN;
      default -> (Double) (20 + period + 5 * (period % 4) + random.nextGaussian());
    };
  }

  private void add(int series, int period, Double target, boolean happened, int version) {
    String id = IDS.get(series);
    boolean sparse = period < PERIODS - 7;
    LocalDate end = id.equals("ended") ? clock.apply(series, 3).toLocalDate() : null;
    rows.add(
        Panels.row(
            id,
            clock.apply(series, period),
            target,
            version,
            end,
            happened && !id.matches("plain|empty") ? maybe(random.nextInt(7) == 0, true) : null,
            maybe(2 + random.nextInt(300) / 100.0, sparse),
            maybe(random.nextInt(3) / 2, sparse),
            maybe(List.of("aisle", "door", "it's `top`").get(random.nextInt(3)), sparse),
            maybe(random.nextGaussian(), true),
            series % 4 == 0 ? null : maybe("brand " + series % 3, true),
            series % 5 == 0 ? null : maybe(series * 1.5, true)));
  }

  private Object maybe(Object value, boolean mayBeEmpty) {
    return mayBeEmpty && random.nextInt(5) == 0 ? null : value;
  }
}
