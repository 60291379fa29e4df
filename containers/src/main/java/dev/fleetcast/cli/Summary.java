package dev.fleetcast.cli;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.backtest.FoldPlan;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.HierarchyConfig.Method;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.metrics.Metric;
import dev.fleetcast.engine.run.Published;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.summary.ModelTally;
import dev.fleetcast.engine.summary.Ratio;
import dev.fleetcast.engine.summary.Scores;
import dev.fleetcast.engine.summary.Tally;
import dev.fleetcast.local.OutputFile;
import java.io.PrintWriter;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a person is told about a run: what happened, which model won, and where the results are. */
final class Summary {
  private final Published run;
  private final boolean served;
  private final Manifest manifest;
  private final Tally tally;
  private final PrintWriter out;

  Summary(Published run, boolean served, PrintWriter out) {
    this.served = served;
    this.run = run;
    this.manifest = run.manifest();
    this.tally = run.tally();
    this.out = out;
  }

  void print(String registry, String queryFlags, @Nullable OutputFile output) {
    out.println(
        Text.format(
            "Run %s is %s: %,d of %,d series forecast, %s ahead.",
            run.runId(),
            run.status(),
            tally.forecast(),
            manifest.profile().series(),
            Text.count(manifest.config().data().horizon(), "period")));
    printFindings();
    out.println();
    printLeaderboard();
    printLevels();
    printCovariates();
    out.println();
    if (output != null) {
      out.println("Forecasts: " + output.path());
    }
    out.println("Registry:  " + registry);
    String rows =
        !served ? "forecast_predictions WHERE run_id = '" + run.runId() + "'" : "v_forecast";
    out.println(
        "Read it:   fleetcast query" + queryFlags + " \"SELECT * FROM " + rows + " LIMIT 10\"");
  }

  private void printFindings() {
    if (!served) {
      String why =
          manifest.trial()
              ? "it is a trial, because flags changed its config file"
              : "it was withdrawn, or a later run has its name";
      out.println(
          "v_forecast does not show it: "
              + why
              + ". To serve it: fleetcast promote "
              + run.runId());
    }
    if (tally.failed() > 0) {
      out.println(
          Text.format(
              "%,d series got NO forecast (forecast_metadata lists each):", tally.failed()));
      tally.describeFailures().forEach(out::println);
    }
    if (!tally.describeModelErrors().isEmpty()) {
      out.println("Some models gave NO forecast for some series:");
      tally.describeModelErrors().forEach(out::println);
    }
    if (!run.plan().unfinished().isEmpty()) {
      out.println(manifest.resumeHint() + ".");
    }
    manifest.profile().hints().forEach(out::println);
    if (manifest.config().ensemble().wasLeftOff()) {
      out.println("No ensemble was made: its settings need ensemble.enabled=true.");
    }
    tally.notes().forEach(out::println);
    DataConfig data = manifest.config().data();
    boolean zeros = data.gridPolicy() == DataConfig.GridPolicy.FILL_ZERO;
    String unknown = "treated as unknown: bridged for fitting, left out of scores";
    printCount("Inactive series", tally.inactive(), "not forecast");
    printCount("Cold starts", tally.coldStarts(), "forecast from borrowed history");
    printCount("Absent dates", tally.absentDates(), zeros ? "filled with zero" : unknown);
    printCount("Empty targets", tally.emptyTargets(), unknown);
    printCount("Stock-outs", tally.stockOuts(), unknown);
    printCount("Repeated rows", tally.repeatedRows(), "merged by " + Json.name(data.duplicates()));
  }

  private void printCount(String what, long count, String treatment) {
    if (count > 0) {
      out.println(Text.format("%s: %,d, %s.", what, count, treatment));
    }
  }

  private void printLeaderboard() {
    FoldPlan plan = manifest.foldPlan();
    Metric metric = manifest.config().backtest().decisionMetric();
    List<Map.Entry<String, ModelTally>> models = tally.leaderboard(metric);
    Scores best = models.get(0).getValue().scores();
    if (plan == null) {
      out.println("No scores: the backtest is off.");
    } else if (best.series() == 0) {
      out.println(
          Text.format(
              "No scores: the series are too short for folds of %s after %,d to train on. Lower backtest.horizon or backtest.min_train.",
              Text.count(plan.horizon(), "period"), plan.minTrainFloor()));
    } else {
      out.println(
          Text.format(
              "Leaderboard, by %s over %s of %s:",
              metric.column(),
              manifest.config().hpo().enabled()
                  ? "the fold that tuning did not see,"
                  : "up to " + Text.count(plan.folds(), "fold"),
              Text.count(plan.horizon(), "period")));
    }
    double serviceLevel = manifest.config().output().serviceLevel();
    Map<String, Function<ModelTally, String>> columns = new LinkedHashMap<>();
    if (best.series() > 0) {
      columns.put(metric.column(), model -> number(model.scores().decision()));
      columns.putIfAbsent(Metric.WAPE.column(), model -> number(model.scores().wape()));
      columns.putIfAbsent(
          Metric.MASE_SEASONAL.column(), model -> number(model.scores().seasonalMase()));
      columns.putIfAbsent(Metric.COVERAGE.column(), model -> number(model.scores().coverage()));
      columns.put("vs naive", model -> gain(model.scores().gain(metric)));
      if (!Double.isNaN(serviceLevel)) {
        columns.put("service", model -> number(model.served()));
      }
      columns.put("scored", model -> Text.format("%,d", model.scores().series()));
    }
    columns.put("fallbacks", model -> Text.format("%,d", model.fallbacks().series()));
    TextTable table = new TextTable(out);
    table.columns(Stream.concat(Stream.of("model"), columns.keySet().stream()).toList());
    for (Map.Entry<String, ModelTally> model : models) {
      table.row(
          Stream.concat(
                  Stream.of(model.getKey()),
                  columns.values().stream().map(column -> column.apply(model.getValue())))
              .toList());
    }
    table.finish();
    if (!Double.isNaN(serviceLevel) && best.series() > 0) {
      out.println(
          Text.format(
              "yhat is the %.4g quantile, and service is the share of backtest actuals that it met. The other scores are the point forecast's.",
              serviceLevel));
    }
    if (!tally.describeFallbacks().isEmpty()) {
      out.println("A simpler model stood in (forecast_metadata lists each):");
      tally.describeFallbacks().forEach(out::println);
    }
    Map<Metric, Long> undefined = new EnumMap<>(Metric.class);
    undefined.put(Metric.MASE_SEASONAL, best.undefinedSeasonalMase());
    undefined.put(metric, best.undefinedDecision(metric));
    undefined.forEach(
        (shown, count) ->
            printCount(
                "Series with " + shown.column() + " undefined", count, "left out of its mean"));
  }

  /** The served model of a hierarchy beside the model that it reconciles, level by level. */
  private void printLevels() {
    RunConfig config = manifest.config();
    if (!config.hierarchy().enabled()) {
      return;
    }
    Metric metric = config.backtest().decisionMetric();
    List<String> base = config.baseModels();
    String best =
        tally.leaderboard(metric).stream()
            .map(Map.Entry::getKey)
            .filter(model -> !base.contains(model))
            .findFirst()
            .orElseThrow();
    String shown = Objects.requireNonNullElse(config.output().model(), best);
    Method method = config.hierarchy().methodOf(shown, base);
    out.println();
    out.println(
        Text.format(
            "Hierarchy: %s too%s. The run serves %s, %s.",
            Text.count(tally.aggregates(), "sum"),
            tally.failed() > 0 ? ", without the series that got no forecast" : "",
            shown,
            method == null ? "which does NOT add up (output.model)" : "which adds up"));
    if (method == null || manifest.foldPlan() == null) {
      return;
    }
    TextTable table = new TextTable(out);
    table.columns(List.of("level", "scored", metric.column(), "unreconciled", "coverage"));
    tally
        .levels()
        .forEach(
            (level, models) -> {
              Scores own = models.get(shown);
              Scores alone = models.get(method.baseOf(shown));
              if (own != null && alone != null) {
                table.row(
                    List.of(
                        Text.printable(level),
                        Text.format("%,d", own.series()),
                        number(own.decision()),
                        number(alone.decision()),
                        number(own.coverage())));
              }
            });
    table.finish();
  }

  /** Says what each model made of the covariates, since an ignored one looks like a used one. */
  private void printCovariates() {
    List<String> declared = manifest.config().features().driverSources();
    List<Map.Entry<String, ModelTally>> models =
        tally.leaderboard(manifest.config().backtest().decisionMetric());
    if (declared.isEmpty()
        && models.stream().allMatch(model -> model.getValue().covariates().isEmpty())) {
      return;
    }
    out.println();
    out.println("Covariates:");
    for (Map.Entry<String, ModelTally> entry : models) {
      ModelTally model = entry.getValue();
      StringJoiner used = new StringJoiner(", ").setEmptyValue("none");
      model
          .covariates()
          .forEach(
              (name, series) ->
                  used.add(
                      series == model.forecast()
                          ? name
                          : Text.format("%s (in %,d series)", name, series)));
      List<String> unused =
          declared.stream().filter(name -> !model.covariates().containsKey(name)).toList();
      out.println(
          Text.printable(
              "  "
                  + entry.getKey()
                  + " used "
                  + used
                  + (unused.isEmpty() ? "" : "; NOT " + String.join(", ", unused))));
    }
  }

  private static String gain(double share) {
    return Double.isFinite(share) ? Text.format("%+.1f%%", 100 * share) : "-";
  }

  private static String number(Ratio ratio) {
    return Double.isFinite(ratio.value()) ? Text.format("%.4f", ratio.value()) : "-";
  }
}
