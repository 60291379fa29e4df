package dev.fleetcast.bigquery;

import com.google.api.services.bigquery.Bigquery;
import com.google.api.services.bigquery.model.Model;
import dev.fleetcast.engine.config.TableName;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** BigQuery ML's models, which are named like tables. Every write can be repeated. */
public final class MlModels {
  private static final Set<Failure.Kind> MISSING = Set.of(Failure.Kind.NOT_FOUND);

  private final GoogleCloud cloud;

  public MlModels(GoogleCloud cloud) {
    this.cloud = cloud;
  }

  public Optional<Model> find(TableName name) {
    return call(name, () -> api().get(name.project(), name.dataset(), name.table()).execute());
  }

  /** Sets the labels and the expiry, for which {@code CREATE MODEL} has no options. */
  public void mark(TableName name, Map<String, String> labels, long expiresAtMillis) {
    Model changes = new Model().setLabels(labels).setExpirationTime(expiresAtMillis);
    call(name, () -> api().patch(name.project(), name.dataset(), name.table(), changes).execute());
  }

  /** Does nothing if there is no such model. */
  public void delete(TableName name) {
    call(
        name,
        () -> {
          api().delete(name.project(), name.dataset(), name.table()).execute();
          return true;
        });
  }

  private <T> Optional<T> call(TableName name, Patience.Request<T> request) {
    Action action =
        new Action("reach the model " + name, "roles/bigquery.dataEditor on its dataset");
    return cloud.patience().callUnless(MISSING, action, request);
  }

  private Bigquery.Models api() {
    return cloud.bigQuery(cloud.patience()).models();
  }
}
