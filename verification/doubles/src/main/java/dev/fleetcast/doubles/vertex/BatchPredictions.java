package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;
import static java.util.Objects.requireNonNull;

import com.google.cloud.aiplatform.v1.BatchPredictionJob;
import dev.fleetcast.doubles.TableSpec;
import io.grpc.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** Batch predictions of forecasting models, from BigQuery to BigQuery. */
record BatchPredictions(AutoMl service) {
  /** A forecast is the last known value, and this much more for each step ahead. */
  private static final double DRIFT = 0.25;

  BatchPredictionJob create(String parent, BatchPredictionJob given) {
    Location location = Location.of(parent);
    Protos.checkFields(given);
    JobRules.checkDisplayName(given.getDisplayName());
    JobRules.checkLabels(given.getLabelsMap());
    JobRules.checkAccess(given.getServiceAccount(), "", given.getEncryptionSpec(), location);
    require(
        given.getInputConfig().getInstancesFormat().equals("bigquery")
            && given.getOutputConfig().getPredictionsFormat().equals("bigquery"),
        "The double predicts only from and to BigQuery.");
    var resources = given.getDedicatedResources();
    require(
        resources.getMachineSpec().getMachineType().matches("n1-(standard|highmem)-(2|4|8|16|32)"),
        "Unsupported machine type " + resources.getMachineSpec().getMachineType());
    require(
        resources.getStartingReplicaCount() <= resources.getMaxReplicaCount(),
        "The starting replica count passes the maximum.");
    String model = service.models.get(given.getModel().replaceFirst("@1$", "")).getName();
    AutoMl.Trained trained = requireNonNull(service.trained.get(model));
    String name = service.predictions.stored.name(parent, Resources.newId());
    return service.admit(
        AutoMl.Work.PREDICTION,
        given,
        () -> service.predictions.start(name, given, job -> run(job, trained, location)));
  }

  private BatchPredictionJob run(BatchPredictionJob job, AutoMl.Trained model, Location location) {
    String machine = job.getDedicatedResources().getMachineSpec().getMachineType();
    if (service.outOfStock.contains(machine)) {
      throw Refusal.of(
          Status.UNAVAILABLE,
          "Resources are insufficient in region: "
              + location.region()
              + ". Please try a different region.");
    }
    service.proceed(AutoMl.Work.PREDICTION, service.predictions, job);
    Recipe.Columns columns = model.recipe().columns();
    String dataset =
        job.getOutputConfig().getBigqueryDestination().getOutputUri().replaceFirst("^bq://", "");
    Panel.checkPlace(service.cloud, dataset, location);
    Panel panel =
        new Panel(
            service.cloud,
            job.getInputConfig().getBigquerySource().getInputUri(),
            columns,
            location);
    require(
        panel.schema().entrySet().containsAll(model.schema().entrySet()),
        "The columns are " + panel.schema() + ", but training had " + model.schema());
    List<List<Object>> forecasts = new ArrayList<>();
    List<List<Object>> errors = new ArrayList<>();
    List<List<Object>> invalid = new ArrayList<>();
    panel.series.forEach(
        (id, rows) -> {
          Optional<String> fault = fault(panel, rows, model);
          if (fault.isPresent()) {
            invalid.add(List.of(id, fault.get()));
          } else if (service.omitted.containsKey(id)) {
            errors.add(List.of(id, List.of(3, service.omitted.get(id))));
          } else {
            forecasts.addAll(forecast(panel, rows, model.recipe(), job.getGenerateExplanation()));
          }
        });
    Collections.shuffle(forecasts, new Random(0));
    String time = "_2027_01_01T00_00_00_" + Location.id(job.getName()) + "Z";
    String reasons = columns.id() + " STRING, errors_" + columns.target();
    write(
        dataset + ".predictions" + time,
        schema(panel, columns, job.getGenerateExplanation()),
        forecasts);
    write(dataset + ".errors" + time, reasons + " STRUCT<code INT64, message STRING>", errors);
    write(dataset + ".errors_validation" + time, reasons + " STRING", invalid);
    BatchPredictionJob.Builder ended = job.toBuilder();
    ended
        .getOutputInfoBuilder()
        .setBigqueryOutputDataset("bq://" + dataset)
        .setBigqueryOutputTable("predictions" + time);
    ended
        .getCompletionStatsBuilder()
        .setSuccessfulCount(forecasts.size())
        .setFailedCount((long) errors.size() + invalid.size());
    return ended.build();
  }

  private static Optional<String> fault(
      Panel panel, List<List<Object>> rows, AutoMl.Trained model) {
    Recipe.Columns columns = model.recipe().columns();
    if (!Set.of(model.step()).containsAll(panel.steps(rows))) {
      return Optional.of("The series has missing or duplicate timestamps.");
    }
    int known = known(panel, rows, columns);
    List<List<Object>> ahead = rows.subList(known, rows.size());
    if (known == 0 || ahead.isEmpty()) {
      return Optional.of("The series needs rows with a target, then rows without.");
    }
    if (ahead.stream().anyMatch(row -> panel.cell(row, columns.target()) != null)) {
      return Optional.of("The NULL targets are not contiguous.");
    }
    return columns.available().stream()
        .filter(column -> ahead.stream().anyMatch(row -> panel.cell(row, column) == null))
        .map(column -> "The column " + column + " is NULL in the horizon.")
        .findFirst();
  }

  /** Forecasting starts at the first NULL target. */
  private static int known(Panel panel, List<List<Object>> rows, Recipe.Columns columns) {
    return (int) rows.stream().takeWhile(row -> panel.cell(row, columns.target()) != null).count();
  }

  private static List<List<Object>> forecast(
      Panel panel, List<List<Object>> rows, Recipe recipe, boolean explained) {
    int known = known(panel, rows, recipe.columns());
    double last =
        ((Number) panel.cell(rows.get(known - 1), recipe.columns().target())).doubleValue();
    List<List<Object>> forecasts = new ArrayList<>();
    for (int step = 1; step <= Math.min(recipe.horizon(), rows.size() - known); step++) {
      double middle = last + DRIFT * step;
      List<Double> quantiles =
          recipe.quantiles().stream().map(level -> middle + 20 * (level - 0.5)).toList();
      boolean lowest =
          recipe.objective().equals(Recipe.QUANTILE_LOSS) && !recipe.quantiles().contains(0.5);
      List<Object> row = new ArrayList<>(rows.get(known + step - 1));
      row.add(List.of(lowest ? Collections.min(quantiles) : middle, recipe.quantiles(), quantiles));
      if (explained) {
        List<Double> shares = Collections.nCopies(recipe.columns().features().size(), 1.0);
        row.add(List.of(List.of(List.of(shares))));
      }
      forecasts.add(row);
    }
    return forecasts;
  }

  private static String schema(Panel panel, Recipe.Columns columns, boolean explained) {
    String echoed =
        panel.schema().entrySet().stream()
            .map(column -> column.getKey() + " " + column.getValue() + ", ")
            .collect(Collectors.joining());
    String shares =
        columns.features().stream()
            .map(name -> name + " FLOAT64")
            .collect(Collectors.joining(", "));
    return echoed
        + "predicted_"
        + columns.target()
        + " STRUCT<value FLOAT64, quantile_values ARRAY<FLOAT64>, quantile_predictions ARRAY<FLOAT64>>"
        + (explained
            ? ", explanation STRUCT<attributions ARRAY<STRUCT<featureAttributions STRUCT<"
                + shares
                + ">>>>"
            : "");
  }

  /** A table that would be empty is not made. */
  private void write(String table, String columns, List<List<Object>> rows) {
    if (!rows.isEmpty()) {
      service.cloud.createTable(TableSpec.table(table, columns), rows);
    }
  }
}
