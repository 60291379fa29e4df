package dev.fleetcast.bigquery;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Dataset;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.CloudConfig;
import dev.fleetcast.engine.config.TableName;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The dataset of expiring tables, which only the run's identity can read. */
public final class Staging {
  /** As long as time travel lasts, so that a run on a copy can be resumed for as long. */
  public static final Duration LIFETIME = Duration.ofDays(7);

  private final GoogleCloud cloud;
  private final Jobs jobs;
  private final String project;
  private final String dataset;
  private final String location;

  private Staging(GoogleCloud cloud, String project, String dataset, String location) {
    this.cloud = cloud;
    jobs = new Jobs(cloud, cloud.patience(), project, location);
    this.project = project;
    this.dataset = dataset;
    this.location = location;
  }

  public static String datasetName(CloudConfig config, TableName source) {
    return requireNonNullElse(
        config.stagingDataset(),
        requireNonNullElse(config.dataset(), source.dataset()) + "_staging");
  }

  /** The staging dataset for a source, if there is one. */
  public static Optional<Staging> find(GoogleCloud cloud, TableName source) {
    String project = BigQuerySource.billedProject(cloud.config(), source);
    String name = datasetName(cloud.config(), source);
    return new Catalog(cloud, cloud.patience())
        .dataset(project, name)
        .map(dataset -> new Staging(cloud, project, name, dataset.getLocation()));
  }

  /** Finds or creates the staging dataset for a source, in the source's location. */
  public static Staging open(
      GoogleCloud cloud, TableName source, String location, String identity) {
    CloudConfig config = cloud.config();
    String project = BigQuerySource.billedProject(config, source);
    String name = datasetName(config, source);
    Catalog catalog = new Catalog(cloud, cloud.patience());
    Dataset dataset =
        catalog
            .dataset(project, name)
            .orElseGet(
                () ->
                    catalog.createDataset(
                        project,
                        name,
                        new Dataset()
                            .setLocation(location)
                            .setDefaultTableExpirationMs(LIFETIME.toMillis())
                            .setAccess(List.of(owner(identity)))));
    requireBeside(source, location, project + "." + name, dataset.getLocation());
    return new Staging(cloud, project, name, location);
  }

  /** Refuses a staging dataset that was found away from the source's location. */
  public static void requireBeside(
      TableName source, String location, String dataset, String found) {
    if (!found.equalsIgnoreCase(location)) {
      throw new InputException(
          Text.format(
              "The staging dataset %s is in the location %s, but %s is in %s. Set cloud.staging_dataset to a dataset there, or to a new name.",
              dataset, found, source, location));
    }
  }

  /** Naming an owner replaces the default access, which lets every viewer of the project read. */
  private static Dataset.Access owner(String identity) {
    Dataset.Access access = new Dataset.Access().setRole("OWNER");
    return identity.startsWith("principal://")
        ? access.setIamMember(identity)
        : access.setUserByEmail(identity);
  }

  /** The project that holds the dataset, and pays for its jobs. */
  public String project() {
    return project;
  }

  public String dataset() {
    return dataset;
  }

  public String location() {
    return location;
  }

  public Jobs jobs() {
    return jobs;
  }

  /** The whole name of a table or model here. */
  public TableName name(String table) {
    return new TableName(project, dataset, table);
  }

  /** Stores a query's rows under a name of their own, until {@link #LIFETIME} after now. */
  public TableName store(String purpose, String query, String clusterColumn, long nowMillis) {
    TableName table =
        name("fleetcast_" + purpose + "_" + UUID.randomUUID().toString().replace("-", ""));
    jobs.query(
        new Action(
            "copy the source to " + table, "roles/bigquery.dataEditor on the staging dataset"),
        Jobs.googleSql(
            "CREATE TABLE " + definition(table, query, clusterColumn, cloud.labels(), nowMillis)));
    return table;
  }

  /** What follows {@code CREATE TABLE} for an expiring table of a query's rows, under the key. */
  public String definition(
      TableName table,
      String query,
      String clusterColumn,
      Map<String, String> labels,
      long nowMillis) {
    String key = cloud.config().kmsKey();
    return Text.format(
        "%s CLUSTER BY %s OPTIONS (expiration_timestamp = %s, labels = %s%s) AS %s",
        Sql.table(table),
        Sql.name(clusterColumn),
        Sql.timestamp(nowMillis + LIFETIME.toMillis()),
        Sql.labels(labels),
        key == null ? "" : ", kms_key_name = " + Sql.text(key),
        query);
  }
}
