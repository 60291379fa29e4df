package dev.fleetcast.pipeline;

import dev.fleetcast.engine.config.ConfigSource;
import java.util.Map;

/** Deployments for tests. */
public final class Deployments {
  public static final String KEY =
      "projects/shop/locations/us-central1/keyRings/ring/cryptoKeys/key";

  private Deployments() {}

  /** The least that a run in the cloud needs, with these {@code key=value} overrides. */
  public static Deployment with(String... assignments) {
    ConfigSource config =
        ConfigSource.empty()
            .set("data.source_table=shop.sales.daily")
            .with(
                "cloud",
                Map.of(
                    "project",
                    "shop",
                    "region",
                    "us-central1",
                    "dataset",
                    "forecasts",
                    "bucket",
                    "runs",
                    "image",
                    "images/fleetcast:1"));
    for (String assignment : assignments) {
      config = config.set(assignment);
    }
    return Deployment.of(config);
  }
}
