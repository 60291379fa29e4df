package dev.fleetcast.cli;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Where runs and the registry are kept. */
final class StoreOption {
  @Option(
      names = "--store",
      paramLabel = "DIR|gs://...",
      description = "Where runs are kept (default: cloud.bucket if it is set, else .fleetcast).")
  @Nullable String location;
}
