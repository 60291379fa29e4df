package dev.fleetcast.automl.collect;

import com.google.api.services.bigquery.model.Table;
import com.google.api.services.bigquery.model.TableFieldSchema;
import dev.fleetcast.automl.staging.Covariate;
import dev.fleetcast.automl.staging.Cut;
import dev.fleetcast.automl.staging.Stage;
import dev.fleetcast.automl.staging.Template;
import dev.fleetcast.bigquery.Catalog;
import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.config.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables that one BatchPredictionJob wrote. Any of them may be absent, and Google does not fix
 * their types, so the queries follow the schemas that are found.
 *
 * @param predictions named {@code predictions_<time>}, like its twins for errors
 */
public record BatchOutput(Cut cut, TableName predictions) {
  private static final String PREDICTED = "predicted_" + Stage.TARGET;
  private static final String ERRORS = "errors_" + Stage.TARGET;
  private static final String NO_NUMBERS = "ARRAY<FLOAT64>[]";

  private static final String FORECASTS =
      """
      SELECT CAST(${id} AS STRING) AS id, ${time} AS shown, CAST(${predicted}.value AS FLOAT64) AS mean,
          ${levels} AS levels, ${quantiles} AS quantiles, ARRAY<FLOAT64>[${parts}] AS parts
        FROM ${table}""";

  private static final String NO_FORECASTS =
      """
      SELECT '' AS id, CAST(NULL AS TIMESTAMP) AS shown, 0.0 AS mean,
          ARRAY<FLOAT64>[] AS levels, ARRAY<FLOAT64>[] AS quantiles, ARRAY<FLOAT64>[] AS parts""";

  /** All that the job may have made. */
  public List<TableName> tables() {
    return Stream.concat(Stream.of(predictions), errorTables().stream()).toList();
  }

  private List<TableName> errorTables() {
    String time = predictions.table().replaceFirst("^predictions", "");
    return Stream.of("errors", "errors_validation")
        .map(kind -> new TableName(predictions.project(), predictions.dataset(), kind + time))
        .toList();
  }

  ServiceOutput read(Stage stage) {
    List<String> reasons =
        errorTables().stream()
            .flatMap(name -> stage.find(name).flatMap(BatchOutput::reasons).stream())
            .toList();
    Table table = stage.find(predictions).orElse(null);
    if (table == null && reasons.isEmpty()) {
      throw new RunException(
          Text.format(
              "The table %s, which holds the forecasts of %s, has expired or was deleted. Start a new run.",
              predictions, stage.run().model()));
    }
    if (table == null) {
      return new ServiceOutput(cut, NO_FORECASTS, "shown", reasons, List.of());
    }
    List<TableFieldSchema> fields = Catalog.fields(table);
    boolean hasQuantiles = field(fields, PREDICTED, "quantile_predictions").isPresent();
    Map<String, String> parts = attributions(stage, fields);
    String forecasts =
        Template.of(FORECASTS)
            .with("id", Stage.ID)
            .with(
                "time",
                isOfType(field(fields, Stage.TIME), "TIMESTAMP")
                    ? Stage.TIME
                    : "TIMESTAMP(" + Stage.TIME + timeZone(fields) + ")")
            .with("predicted", PREDICTED)
            .with("levels", hasQuantiles ? PREDICTED + ".quantile_values" : NO_NUMBERS)
            .with("quantiles", hasQuantiles ? PREDICTED + ".quantile_predictions" : NO_NUMBERS)
            .with("parts", String.join(", ", parts.values()))
            .with("table", Sql.table(predictions))
            .fill();
    return new ServiceOutput(cut, forecasts, "shown", reasons, List.copyOf(parts.keySet()));
  }

  /** Text may name its own zone, beside which BigQuery refuses another. */
  private static String timeZone(List<TableFieldSchema> fields) {
    return isOfType(field(fields, Stage.TIME), "STRING") ? "" : ", 'UTC'";
  }

  /** The SQL for each explained column, by its name in the source. */
  private static Map<String, String> attributions(Stage stage, List<TableFieldSchema> fields) {
    DataConfig data = stage.run().config().data();
    Map<String, String> sourceNames = new LinkedHashMap<>();
    sourceNames.put(Stage.TARGET, data.targetCol());
    sourceNames.put(Stage.TIME, data.dateCol());
    for (Covariate covariate : stage.covariates()) {
      sourceNames.put(covariate.name(), covariate.name());
    }
    Map<String, String> parts = new LinkedHashMap<>();
    sourceNames.forEach(
        (staged, source) ->
            field(fields, "explanation", "attributions", "featureAttributions", staged)
                .ifPresent(field -> parts.put(source, attribution(field))));
    return parts;
  }

  /** A column that varies in time may get an attribution for each period of the window. */
  private static String attribution(TableFieldSchema field) {
    String value =
        "explanation.attributions[SAFE_OFFSET(0)].featureAttributions." + Sql.name(field.getName());
    String total =
        "REPEATED".equals(field.getMode())
            ? "(SELECT SUM(part) FROM UNNEST(" + value + ") AS part)"
            : value;
    return "IFNULL(CAST(" + total + " AS FLOAT64), 0)";
  }

  private static Optional<String> reasons(Table errors) {
    List<TableFieldSchema> fields = Catalog.fields(errors);
    Optional<TableFieldSchema> column = field(fields, ERRORS);
    if (column.isEmpty() || field(fields, Stage.ID).isEmpty()) {
      return Optional.empty();
    }
    boolean single = !"REPEATED".equals(column.get().getMode());
    String reason =
        single && field(fields, ERRORS, "message").isPresent()
            ? ERRORS + ".message"
            : single && isOfType(column, "STRING") ? ERRORS : "TO_JSON_STRING(" + ERRORS + ")";
    return Optional.of(
        Text.format(
            "SELECT CAST(%s AS STRING) AS id, %s AS reason FROM %s",
            Stage.ID, reason, Sql.table(Catalog.name(errors.getTableReference()))));
  }

  private static boolean isOfType(Optional<TableFieldSchema> field, String type) {
    return field.filter(each -> each.getType().equals(type)).isPresent();
  }

  /** A column, or a member nested in one. */
  private static Optional<TableFieldSchema> field(List<TableFieldSchema> columns, String... path) {
    Optional<TableFieldSchema> found = Optional.of(new TableFieldSchema().setFields(columns));
    for (String name : path) {
      found =
          found.map(TableFieldSchema::getFields).stream()
              .flatMap(List::stream)
              .filter(member -> member.getName().equalsIgnoreCase(name))
              .findFirst();
    }
    return found;
  }
}
