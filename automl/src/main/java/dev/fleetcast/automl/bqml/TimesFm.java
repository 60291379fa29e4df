package dev.fleetcast.automl.bqml;

import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.automl.staging.Template;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TimesFmSettings;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;
import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Google's pretrained TimesFM, through {@code AI.FORECAST}. */
public final class TimesFm extends BqmlBranch {
  /** The model reads values, not dates, so periods are shown as hours and any step will do. */
  private static final String CALL =
      """
      AI.FORECAST(
          (SELECT id AS ${id}, TIMESTAMP_ADD(TIMESTAMP '2020-01-01 00:00:00+00', INTERVAL step HOUR) AS ${time}, y AS ${target}
            FROM ${cut} WHERE wanted AND step <= 0 AND step > -${longest}),
          data_col => '${target}', timestamp_col => '${time}', id_cols => ['${id}'], model => 'TimesFM 2.5',
          horizon => ${horizon}, confidence_level => ${confidence}${window})""";

  private final TimesFmSettings settings;

  public TimesFm(String model, TimesFmSettings settings) {
    super(model);
    this.settings = settings;
  }

  @Override
  public Quote estimate(RunConfig config, PanelSize size) {
    return Prices.ofQueries(config, size);
  }

  @Override
  public void train(BranchRun run) {
    // Google has trained it.
  }

  @Override
  Set<Driver.Role> takes() {
    return Set.of();
  }

  @Override
  String forecasts(Work work) {
    Integer window = settings.contextWindow();
    return Template.of(CALL)
        .with("id", Stage.ID)
        .with("time", Stage.TIME)
        .with("target", Stage.TARGET)
        .with("cut", work.rows())
        .with("longest", Objects.requireNonNullElse(window, TimesFmSettings.LONGEST_WINDOW))
        .with("horizon", work.steps())
        .with("confidence", CONFIDENCE)
        .with("window", window == null ? "" : ", context_window => " + window)
        .fill();
  }

  @Override
  String reasons(Work work) {
    return Text.format(
        "SELECT %s AS id, ai_forecast_status AS reason FROM %s",
        Stage.ID, Sql.table(work.name(Stage.Item.FORECASTS)));
  }

  @Override
  List<String> explained(Work work) {
    return List.of();
  }
}
