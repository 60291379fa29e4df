package dev.fleetcast.automl.bqml;

import com.google.api.services.bigquery.model.TableFieldSchema;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.staging.Covariate;
import dev.fleetcast.automl.staging.ServiceColumns;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.automl.staging.Stage.Item;
import dev.fleetcast.automl.staging.Template;
import dev.fleetcast.bigquery.Catalog;
import dev.fleetcast.bigquery.MlModels;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.bigquery.Staging;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.ArimaPlusSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;
import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.Set;

/** ARIMA_PLUS, or ARIMA_PLUS_XREG if there are future covariates: a model for each cut. */
public final class ArimaPlus extends BqmlBranch {
  /** The longest series that BigQuery ML decomposes. */
  private static final int MOST_POINTS = 500_000;

  /** It reads a staged table, because CREATE MODEL has refused a constant snapshot time. */
  private static final String CREATE =
      """
      CREATE MODEL IF NOT EXISTS ${model} OPTIONS (${options})
      AS SELECT ${columns} FROM ${cut} WHERE wanted AND step <= 0 AND step > -${mostPoints}""";

  private static final String EXPLAINED =
      """
      (SELECT *, time_series_timestamp AS forecast_timestamp, time_series_data AS forecast_value
        FROM ML.EXPLAIN_FORECAST(%s) WHERE time_series_type = 'forecast')""";

  private static final String OMITTED =
      """
      SELECT %s, error_message
      FROM ML.ARIMA_EVALUATE(MODEL %s, STRUCT(FALSE AS show_all_candidate_models))
      WHERE error_message != ''""";

  private final ArimaPlusSettings settings;
  private final ArimaOptions options;

  public ArimaPlus(String model, ArimaPlusSettings settings) {
    super(model);
    this.settings = settings;
    options = new ArimaOptions(settings);
  }

  @Override
  public Quote estimate(RunConfig config, PanelSize size) {
    return Prices.ofTraining(config, size, options.candidates());
  }

  @Override
  public void check(BranchRun run) {
    options.check(run);
    ServiceColumns.checkNames(run.model(), covariates(new Stage(run)));
    super.check(run);
  }

  @Override
  public void train(BranchRun run) {
    MlModels models = new MlModels(run.cloud());
    for (Work work : works(new Stage(run))) {
      TableName model = work.name(Item.MODEL);
      work.stage().create(model, () -> statement(work), () -> models.find(model).isPresent());
      models.mark(model, run.labels(), System.currentTimeMillis() + Staging.LIFETIME.toMillis());
    }
  }

  private String statement(Work work) {
    List<Covariate> covariates = covariates(work.stage());
    return Template.of(CREATE)
        .with("model", Sql.table(work.name(Item.MODEL)))
        .with("options", options.sql(work.stage().run(), work.steps(), covariates))
        .with("columns", ServiceColumns.withTarget(covariates))
        .with("cut", work.rows())
        .with("mostPoints", MOST_POINTS)
        .fill();
  }

  @Override
  void store(Work work) {
    super.store(work);
    work.stage()
        .table(
            Item.REASONS,
            work.cut(),
            () -> Text.format(OMITTED, Stage.ID, Sql.table(work.name(Item.MODEL))));
  }

  /** A static one is constant in a series' regression, and a past one is unknown ahead. */
  @Override
  Set<Driver.Role> takes() {
    return Set.of(Driver.Role.FUTURE);
  }

  @Override
  String forecasts(Work work) {
    String arguments =
        Text.format(
            "MODEL %s, STRUCT(%d AS horizon, %s AS confidence_level)",
            Sql.table(work.name(Item.MODEL)), work.steps(), CONFIDENCE);
    List<Covariate> covariates = covariates(work.stage());
    if (!covariates.isEmpty()) {
      arguments +=
          Text.format(
              ", (SELECT %s FROM %s WHERE step BETWEEN 1 AND %d)",
              ServiceColumns.withoutTarget(covariates), work.rows(), work.steps());
    }
    return !covariates.isEmpty() && settings.enableExplainability() && work.cut().isFuture()
        ? Text.format(EXPLAINED, arguments)
        : "ML.FORECAST(" + arguments + ")";
  }

  @Override
  String reasons(Work work) {
    return Text.format(
        "SELECT %s AS id, error_message AS reason FROM %s",
        Stage.ID, Sql.table(work.name(Item.REASONS)));
  }

  @Override
  List<String> explained(Work work) {
    List<String> numbers =
        work.stage().find(work.name(Item.FORECASTS)).map(Catalog::fields).stream()
            .flatMap(List::stream)
            .filter(field -> field.getType().startsWith("FLOAT"))
            .map(TableFieldSchema::getName)
            .toList();
    return covariates(work.stage()).stream()
        .map(Covariate::name)
        .filter(name -> numbers.stream().anyMatch(attribution(name)::equalsIgnoreCase))
        .toList();
  }
}
