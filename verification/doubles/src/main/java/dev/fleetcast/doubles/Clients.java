package dev.fleetcast.doubles;

import com.google.api.gax.core.NoCredentialsProvider;
import com.google.api.gax.grpc.InstantiatingGrpcChannelProvider;
import com.google.api.gax.rpc.ClientSettings;
import com.google.cloud.NoCredentials;
import com.google.cloud.ServiceOptions;
import com.google.cloud.bigquery.BigQuery;
import com.google.cloud.bigquery.BigQueryOptions;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.BigQueryReadSettings;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageOptions;
import java.io.IOException;
import java.time.Duration;

/** Google's real clients, pointed at a double: no credentials, no telemetry, short back-offs. */
public final class Clients {
  private static final com.google.api.gax.retrying.RetrySettings QUICK_RETRIES =
      ServiceOptions.getDefaultRetrySettings().toBuilder()
          .setInitialRetryDelayDuration(Duration.ofMillis(1))
          .setMaxRetryDelayDuration(Duration.ofMillis(20))
          .build();

  private Clients() {}

  public static BigQuery bigQuery(String endpoint) {
    return service(BigQueryOptions.newBuilder(), endpoint).build().getService();
  }

  public static Storage storage(String endpoint) {
    return service(StorageOptions.http(), endpoint).build().getService();
  }

  private static <B extends ServiceOptions.Builder<?, ?, ?>> B service(B options, String endpoint) {
    options
        .setHost(endpoint)
        .setProjectId(CloudDouble.PROJECT)
        .setCredentials(NoCredentials.getInstance())
        .setRetrySettings(QUICK_RETRIES);
    return options;
  }

  /** The caller closes it. */
  public static BigQueryReadClient read(String endpoint) throws IOException {
    return BigQueryReadClient.create(grpc(BigQueryReadSettings.newBuilder(), endpoint).build());
  }

  /** Points any gRPC client's settings at {@code host:port}. */
  public static <B extends ClientSettings.Builder<?, ?>> B grpc(B settings, String endpoint) {
    var channel =
        ((InstantiatingGrpcChannelProvider) settings.getTransportChannelProvider())
            .toBuilder()
                .setEndpoint(endpoint)
                .setAttemptDirectPath(false)
                .setChannelConfigurator(builder -> builder.usePlaintext())
                .build();
    settings
        .setEndpoint(endpoint)
        .setCredentialsProvider(NoCredentialsProvider.create())
        .setTransportChannelProvider(channel);
    return settings;
  }
}
