package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The {@code cloud} section: where a run lives in Google Cloud. It never changes a forecast. */
public record CloudConfig(
    @Description("The project that is billed, and that holds the dataset.")
        @Nullable String project,
    @Description("The location of the datasets, such as us-central1 or EU.")
        @Nullable String region,
    @Description("The BigQuery dataset of the registry, and of a source named by its table alone.")
        @Nullable String dataset,
    @Description("The Cloud Storage bucket of the run store. Results then go to BigQuery.")
        @Nullable String bucket,
    @Description("The dataset for expiring copies of the source. DATASET_staging if unset.")
        @Nullable String stagingDataset,
    @Description("Other addresses for Google's services.") Endpoints endpoints) {

  static final CloudConfig DEFAULTS =
      new CloudConfig(null, null, null, null, null, new Endpoints(null, null, null));

  /** Each is a URL. One that starts with http:// is called without credentials. */
  public record Endpoints(
      @Description("The BigQuery API's URL.") @Nullable String bigquery,
      @Description("The BigQuery Storage Read API's URL.") @Nullable String bigqueryStorage,
      @Description("The Cloud Storage API's URL.") @Nullable String storage) {}

  public CloudConfig {
    Checks.shape("cloud.project", project, TableName.PROJECT, "my-project");
    Checks.shape("cloud.region", region, "[A-Za-z][A-Za-z0-9-]*", "us-central1");
    Checks.shape("cloud.dataset", dataset, TableName.DATASET, "forecasts");
    Checks.shape("cloud.staging_dataset", stagingDataset, TableName.DATASET, "forecasts_staging");
    Checks.shape("cloud.bucket", bucket, "[a-z0-9][a-z0-9._-]+", "my-bucket");
    for (String url :
        Arrays.asList(endpoints.bigquery, endpoints.bigqueryStorage, endpoints.storage)) {
      Checks.shape("An address in cloud.endpoints", url, "https?://[^/\\s]+/?", "https://host:443");
    }
  }
}
