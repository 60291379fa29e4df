package dev.fleetcast.doubles.vertex;

import java.nio.file.Path;

/** The folder that stands in for /gcs, where Vertex AI mounts every bucket. */
public record GcsMount(Path root) {
  public Path path(String uri) {
    JobRules.checkFolder(uri);
    return root.resolve(uri.substring("gs://".length()));
  }
}
