package dev.fleetcast.doubles;

import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.EncryptionConfiguration;
import com.google.api.services.bigquery.model.Model;
import com.google.api.services.bigquery.model.ModelReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** BigQuery ML's models, and their REST methods. */
final class ModelStore {
  /** {@code resource} is never mutated. */
  record Stored(Model resource, ArimaModel fitted) {}

  private final Environment environment;
  private final Map<TableName, Stored> models = new ConcurrentHashMap<>();

  ModelStore(Environment environment) {
    this.environment = environment;
  }

  void register(HttpService http) {
    String model = "/bigquery/v2/projects/{}/datasets/{}/models/{}";
    http.route(
        "GET",
        model,
        Call.TABLE_GET,
        request -> Reply.json(get(name(request, "getMetadata")).resource()));
    http.route("PATCH", model, Call.TABLE_UPDATE, this::patch);
    http.route(
        "DELETE",
        model,
        Call.TABLE_DELETE,
        request -> {
          TableName name = name(request, "delete");
          models.remove(name, get(name));
          return Reply.NO_CONTENT;
        });
  }

  void create(TableName name, ArimaModel fitted, Dataset dataset) {
    long now = environment.clock().millis();
    Long lifetime = dataset.getDefaultTableExpirationMs();
    Model resource =
        new Model()
            .setModelReference(
                new ModelReference()
                    .setProjectId(name.project())
                    .setDatasetId(name.dataset())
                    .setModelId(name.table()))
            .setModelType(fitted.type)
            .setLocation(dataset.getLocation())
            .setCreationTime(now)
            .setExpirationTime(lifetime == null ? null : now + lifetime);
    if (!fitted.kmsKey.isEmpty()) {
      resource.setEncryptionConfiguration(
          new EncryptionConfiguration().setKmsKeyName(fitted.kmsKey));
    }
    models.put(name, new Stored(resource, fitted));
  }

  @Nullable Stored find(TableName name) {
    Stored model = models.get(name);
    Long expiry = model == null ? null : model.resource().getExpirationTime();
    return expiry != null && expiry <= environment.clock().millis() ? null : model;
  }

  Stored get(TableName name) {
    Stored model = find(name);
    if (model == null) {
      throw ServiceError.notFound("Model " + name);
    }
    return model;
  }

  List<String> names(String project, String dataset) {
    return models.keySet().stream()
        .filter(name -> name.project().equals(project) && name.dataset().equals(dataset))
        .filter(name -> find(name) != null)
        .map(TableName::table)
        .sorted()
        .toList();
  }

  private Reply patch(Request request) {
    TableName name = name(request, "updateMetadata");
    Model changes = request.json(Model.class);
    if (!List.of("labels", "expirationTime", "description", "friendlyName")
        .containsAll(changes.keySet())) {
      throw ServiceError.invalid("Cannot update these fields of a model: " + changes.keySet());
    }
    TableRules.checkLabels(changes.getLabels());
    Stored old = get(name);
    Model next = old.resource().clone();
    next.putAll(changes);
    models.replace(name, new Stored(next, old.fitted()));
    return Reply.json(next);
  }

  private TableName name(Request request, String permission) {
    environment
        .permissions()
        .checkDataset("bigquery.models." + permission, request.path(0), request.path(1));
    return new TableName(request.path(0), request.path(1), request.path(2));
  }
}
