package dev.fleetcast.automl.staging;

import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The training and prediction tables of one AutoML model, which have one schema. */
public final class AutoMlTables {
  private static final int LEAST_ROWS = 1_000;
  private static final int MOST_ROWS = 100_000_000;
  private static final int MOST_STEPS = 3_000;

  /** The id, the time, the target and the split. */
  private static final int OWN_COLUMNS = 4;

  /** The service drops a window whose horizon crosses a split, so each split needs a whole one. */
  private static final String TRAINING =
      """
      SELECT ${columns}, CASE
          WHEN periods < 3 * ${horizon} OR step <= -2 * ${horizon} THEN 'TRAIN'
          WHEN step <= -${horizon} THEN 'VALIDATE'
          ELSE 'TEST' END AS ${split}
      FROM ${cut} JOIN (${lengths}) USING (id)
      WHERE step <= 0 AND step > -periods""";

  private static final String PREDICTION =
      "SELECT ${columns}, 'TEST' AS ${split} FROM ${cut} WHERE wanted AND ahead > -${context}";

  private final Stage stage;
  private final String model;
  private final int horizon;
  private final int contextWindow;
  private final int maxHistory;

  /**
   * Calls nothing yet.
   *
   * @param horizon the one that the model is trained for
   * @param maxHistory the newest periods of a series to train on; null for all
   */
  public AutoMlTables(Stage stage, int horizon, int contextWindow, @Nullable Integer maxHistory) {
    this.stage = stage;
    model = stage.run().model();
    this.horizon = horizon;
    this.contextWindow = contextWindow;
    this.maxHistory = Objects.requireNonNullElse(maxHistory, DataConfig.MAX_POINTS);
  }

  /** Every series' history up to the cutoff, with no NULL. */
  public TableName training(Cut cut) {
    return stage.table(
        Stage.Item.TRAINING,
        cut,
        () -> select(TRAINING, cut).with("horizon", horizon).with("lengths", lengths(cut)).fill());
  }

  /** The context window of each series to forecast, then the periods after the cutoff. */
  public TableName prediction(Cut cut) {
    // The service finds no series in a table with no target at all.
    int context = Math.max(1, contextWindow);
    return stage.table(
        Stage.Item.PREDICTION, cut, () -> select(PREDICTION, cut).with("context", context).fill());
  }

  private Template select(String sql, Cut cut) {
    return Template.of(sql)
        .with("columns", ServiceColumns.withTarget(stage.covariates()))
        .with("split", Stage.SPLIT)
        .with("cut", Sql.table(stage.cut(cut)));
  }

  private String lengths(Cut cut) {
    return Text.format(
        "SELECT id, LEAST(1 - MIN(step), %d) AS periods, LOGICAL_OR(wanted) AS scored FROM %s GROUP BY id",
        maxHistory, Sql.table(stage.cut(cut)));
  }

  /**
   * Refuses data that the service would refuse. It stages these cuts, to count their rows exactly.
   *
   * @param trained the cuts that a model is trained on
   */
  public void check(List<Cut> trained, int mostColumns) {
    ServiceColumns.checkNames(model, stage.covariates());
    if (stage.covariates().size() + OWN_COLUMNS > mostColumns) {
      throw refusal(
          "takes at most %d covariates, but the config has %d. Remove some from features",
          mostColumns - OWN_COLUMNS, stage.covariates().size());
    }
    Caveats.tell(stage.run());
    trained.forEach(this::checkSize);
  }

  /** Refuses a source that Vertex AI cannot read from this region. */
  public void checkRegion(String region) {
    String location = stage.location().toLowerCase(Locale.ROOT);
    boolean americas = region.matches("(us|northamerica|southamerica)-.*");
    if (!location.equalsIgnoreCase(region) && !(americas && location.equals("us"))) {
      throw refusal(
          "would run in %s, which cannot read tables in %s. %s",
          region,
          stage.location(),
          location.equals("eu")
              ? "Copy the source to a dataset in " + region
              : "Set cloud.vertex_region=" + (location.equals("us") ? "us-central1" : location));
    }
  }

  private void checkSize(Cut cut) {
    List<Long> size =
        stage.numbers(
            "SELECT IFNULL(SUM(periods), 0) AS n_rows, IFNULL(MAX(periods), 0) AS longest, COUNTIF(scored) AS n_scored FROM ("
                + lengths(cut)
                + ")");
    long rows = size.get(0);
    long longest = size.get(1);
    String where = cut.isFuture() ? "" : " before the cutoff of fold " + cut.fold();
    if (longest > MOST_STEPS) {
      throw refusal(
          "trains on at most %,d periods a series, but one has %,d%s. Set model_params.%s.max_history=%d to use the newest",
          MOST_STEPS, longest, where, model, MOST_STEPS);
    }
    if (rows < LEAST_ROWS) {
      throw refusal(
          "needs at least %,d rows to train on, but there are %,d%s. Add series or history, or remove the model",
          LEAST_ROWS, rows, where);
    }
    if (rows > MOST_ROWS) {
      throw refusal(
          "trains on at most %,d rows, but there are %,d%s. Lower model_params.%s.max_history or data.series_limit",
          MOST_ROWS, rows, where, model);
    }
    if (longest < 3L * horizon) {
      throw refusal(
          "needs a series of %,d periods, a horizon each to train, validate and test, but the longest has %,d%s. Lower the horizon, or add history",
          3L * horizon, longest, where);
    }
    if (size.get(2) == 0) {
      throw refusal(
          "would be trained for fold %d, in which no series is long enough to be scored. Lower backtest.min_train or backtest.min_folds",
          cut.fold());
    }
  }

  private InputException refusal(String template, Object... values) {
    return new InputException(model + " " + Text.format(template, values) + ".");
  }
}
