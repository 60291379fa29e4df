package dev.fleetcast.cli;

import dev.fleetcast.engine.Json;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A seeded daily panel with a planned promotion, past weather and a brand, and runs on it. */
final class Shop {
  static final int HORIZON = 7;
  static final LocalDate START = LocalDate.of(2024, 1, 1);
  static final String[] COVARIATES = {
    "features.future_covariates=promo",
    "features.past_covariates=heat",
    "features.static_covariates=brand"
  };

  private final List<Row> rows = new ArrayList<>();
  private final SplittableRandom random = new SplittableRandom(7);

  /** NaN is an empty cell. */
  record Row(String id, int day, double sales, int promo, double heat, String brand) {
    Row with(double otherSales, double otherHeat) {
      return new Row(id, day, otherSales, promo, otherHeat, brand);
    }

    private String line() {
      return String.join(
          ",", id, START.plusDays(day).toString(), cell(sales), "" + promo, cell(heat), brand);
    }

    private static String cell(double value) {
      return Double.isNaN(value) ? "" : Double.toString(value);
    }
  }

  /** Sales without noise or promotion: brand a peaks on Saturdays, and any other on Tuesdays. */
  static double usual(String brand, double level, int day) {
    return level * (day % 7 == (brand.equals("a") ? 5 : 1) ? 2 : 1);
  }

  /** Sales for the days {@code [from, to)}, then future rows. A promotion adds a half. */
  Shop add(String id, String brand, double level, int from, int to) {
    for (int day = from; day < to + HORIZON; day++) {
      int promo = day < to && random.nextInt(8) == 0 ? 1 : 0;
      double sales = usual(brand, level, day) * (1 + promo / 2.0) * random.nextDouble(0.95, 1.05);
      Row row = new Row(id, day, sales, promo, random.nextDouble(10, 30), brand);
      rows.add(day < to ? row : row.with(Double.NaN, Double.NaN));
    }
    return this;
  }

  /** Series of two brands and several levels, all of the same days. */
  Shop addFleet(int series, int days) {
    for (int i = 0; i < series; i++) {
      add("s" + (100 + i), i % 2 == 0 ? "a" : "b", i % 2 == 0 ? 100 + i : 20 + i, 0, days);
    }
    return this;
  }

  Shop changed(UnaryOperator<Row> change) {
    Shop other = new Shop();
    rows.forEach(row -> other.rows.add(change.apply(row)));
    return other;
  }

  List<Row> rows() {
    return rows;
  }

  /** Writes the panel, and returns the options of a job on it. */
  List<Object> job(Workspace work, String... settings) {
    String lines = rows.stream().map(Row::line).collect(Collectors.joining("\n"));
    List<Object> options = new ArrayList<>();
    options.addAll(
        List.of(
            "--source", work.write("shop.csv", "ts_id,ds,y,promo,heat,brand\n" + lines + "\n")));
    options.addAll(List.of("--horizon", HORIZON));
    Stream.of(settings).forEach(setting -> options.addAll(List.of("--set", setting)));
    return options;
  }

  Workspace.Result run(Workspace work, String... settings) {
    return work.command("run", job(work, settings).toArray());
  }

  static String[] and(String[] settings, String... more) {
    return Stream.concat(Stream.of(settings), Stream.of(more)).toArray(String[]::new);
  }

  /** The setting that lists these models. */
  static String models(List<String> names) {
    return "models=" + Json.MAPPER.writeValueAsString(names);
  }
}
