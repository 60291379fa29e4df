package dev.fleetcast.automl.bqml;

import com.google.api.services.bigquery.model.Job;
import dev.fleetcast.automl.Branch;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.automl.collect.Collector;
import dev.fleetcast.automl.collect.ServiceOutput;
import dev.fleetcast.automl.staging.Caveats;
import dev.fleetcast.automl.staging.Covariate;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.automl.staging.Stage.Item;
import dev.fleetcast.automl.staging.Template;
import dev.fleetcast.bigquery.MlModels;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.branch.BranchReport;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.models.Driver;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** What BigQuery ML's models share: each forecasts every fold and the future into a table. */
abstract sealed class BqmlBranch implements Branch permits ArimaPlus, TimesFm {
  /** Gives the band from the 10th to the 90th percentile. */
  static final String CONFIDENCE = "0.8";

  private static final int MOST_STEPS = 10_000;

  /** Forecasts are matched by their order, since BigQuery may move a time to its period's start. */
  private static final String FORECASTS =
      """
      SELECT * FROM (
        SELECT *, ROW_NUMBER() OVER (PARTITION BY ${id} ORDER BY forecast_timestamp) AS fc_step
        FROM ${forecasts})
      JOIN (SELECT id AS ${id}, MAX(step) AS fc_steps FROM ${cut} GROUP BY id) USING (${id})
      WHERE fc_step <= fc_steps""";

  private static final String OUTPUT =
      """
      SELECT ${id} AS id, fc_step AS step, forecast_value AS mean, [0.1, 0.9] AS levels,
          [IFNULL(prediction_interval_lower_bound, ${nan}), IFNULL(prediction_interval_upper_bound, ${nan})] AS quantiles,
          ARRAY<FLOAT64>[${parts}] AS parts
        FROM ${table}""";

  /**
   * A cut that has series to forecast.
   *
   * @param steps the most that any needs: its history may end before the cutoff
   */
  record Work(Stage stage, Cut cut, int steps) {
    String rows() {
      return Sql.table(stage.cut(cut));
    }

    TableName name(Item item) {
      return stage.name(item, cut);
    }
  }

  private final String model;

  /** Takes the model's name as the config lists it. */
  BqmlBranch(String model) {
    this.model = model;
  }

  /** The roles of the covariates that the service can use. */
  abstract Set<Driver.Role> takes();

  /** A FROM item with {@link Stage#ID} and the columns of {@code ML.FORECAST}. */
  abstract String forecasts(Work work);

  /** A query for the {@code id} and {@code reason} of series that got no forecast. */
  abstract String reasons(Work work);

  /** The covariates for which the stored forecasts have a column {@code attribution_NAME}. */
  abstract List<String> explained(Work work);

  /** Those of the run's covariates that the service is given. */
  final List<Covariate> covariates(Stage stage) {
    return stage.covariates().stream().filter(each -> takes().contains(each.role())).toList();
  }

  @Override
  public void checkConfig(RunConfig config) {
    Optional<String> cause = leftOut(config);
    if (cause.isPresent()
        && config.features().onUnsupportedCovariates() == FeaturesConfig.Unsupported.ERROR) {
      throw new InputException(
          cause.get() + " Remove the model, or set features.on_unsupported_covariates=fallback.");
    }
  }

  /** A sentence on the covariates that the model may see but cannot use. */
  private Optional<String> leftOut(RunConfig config) {
    FeaturesConfig features = config.features();
    List<String> names =
        features.covariates().stream()
            .filter(name -> config.covariateUse(model).allows(features.roleOf(name), name))
            .filter(name -> !takes().contains(features.roleOf(name)))
            .toList();
    return names.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Text.format(
                "%s takes %s covariates, so it cannot use %s.",
                model, takes().isEmpty() ? "no" : "only future", Text.quoteAll(names)));
  }

  @Override
  public void check(BranchRun run) {
    leftOut(run.config()).ifPresent(run.progress()::note);
    for (Cut cut : Cut.folds(run.manifest())) {
      if (cut.steps() > MOST_STEPS) {
        throw new InputException(
            Text.format(
                "%s forecasts at most %,d periods, but a fold needs %,d. Lower backtest.gap or backtest.horizon.",
                run.model(), MOST_STEPS, cut.steps()));
      }
    }
    Caveats.tell(run);
  }

  @Override
  public void stage(BranchRun run) {
    Cut.all(run.manifest()).forEach(new Stage(run)::cut);
  }

  @Override
  public void predict(BranchRun run) {
    works(new Stage(run)).forEach(this::store);
  }

  /** Stores what the service says of a cut, unless that is done. */
  void store(Work work) {
    work.stage()
        .table(
            Item.FORECASTS,
            work.cut(),
            () ->
                Template.of(FORECASTS)
                    .with("id", Stage.ID)
                    .with("forecasts", forecasts(work))
                    .with("cut", work.rows())
                    .fill());
  }

  @Override
  public BranchReport collect(BranchRun run) {
    Stage stage = new Stage(run);
    List<Work> works = works(stage);
    new Collector(stage).collect(works.stream().map(this::output).toList());
    List<Job> trainings =
        works.stream().flatMap(work -> stage.job(work.name(Item.MODEL)).stream()).toList();
    Optional<Job> published = stage.job(stage.name(Item.FORECASTS, Cut.future(run.manifest())));
    Optional<Job> first =
        trainings.stream()
            .findFirst()
            .or(() -> works.stream().findFirst().flatMap(w -> stage.job(w.name(Item.FORECASTS))));
    long now = Times.now();
    return new BranchReport(
        "native",
        "bigquery",
        published.map(job -> job.getJobReference().getJobId()).orElse(null),
        null,
        trainings.size(),
        covariates(stage).stream().map(Covariate::name).toList(),
        Math.min(now, first.map(job -> job.getStatistics().getCreationTime() * 1_000).orElse(now)),
        now);
  }

  private ServiceOutput output(Work work) {
    List<String> explained = explained(work);
    List<String> parts =
        explained.stream().map(name -> "IFNULL(" + Sql.name(attribution(name)) + ", 0)").toList();
    String forecasts =
        Template.of(OUTPUT)
            .with("id", Stage.ID)
            .with("nan", "CAST('NaN' AS FLOAT64)")
            .with("parts", String.join(", ", parts))
            .with("table", Sql.table(work.name(Item.FORECASTS)))
            .fill();
    return new ServiceOutput(work.cut(), forecasts, "step", List.of(reasons(work)), explained);
  }

  static String attribution(String covariate) {
    return "attribution_" + covariate;
  }

  @Override
  public void cleanUp(BranchRun run, Keep keep) {
    Stage stage = new Stage(run);
    boolean resumable = keep == Keep.PAID_WORK;
    if (stage.dropAllBut(resumable ? Set.of(Item.FORECASTS, Item.REASONS) : Set.of())
        && !resumable) {
      MlModels models = new MlModels(run.cloud());
      Cut.all(run.manifest()).forEach(cut -> models.delete(stage.name(Item.MODEL, cut)));
    }
  }

  /** Leaves out a fold that no series reaches, since BigQuery ML refuses an empty input. */
  static List<Work> works(Stage stage) {
    List<Work> works = new ArrayList<>();
    for (Cut cut : Cut.all(stage.run().manifest())) {
      long steps =
          stage
              .numbers("SELECT IFNULL(MAX(step), 0) AS steps FROM " + Sql.table(stage.cut(cut)))
              .get(0);
      if (steps > 0) {
        works.add(new Work(stage, cut, (int) Math.min(MOST_STEPS, steps)));
      }
    }
    return works;
  }
}
