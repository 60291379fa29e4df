package dev.fleetcast.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.fleetcast.engine.Text;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An image in Artifact Registry, whose API knows it as {@code within} its repository. */
record ImageName(String project, String location, String repository, String within) {
  private static final Pattern FORM =
      Pattern.compile(
          "(?<location>[a-z0-9-]+)-docker\\.pkg\\.dev/(?<project>[a-z0-9-]+)/(?<repository>[a-z0-9-]+)"
              + "/(?<path>\\w[^:@]*)(?::(?<tag>\\w[\\w.-]*))?(?:@(?<digest>sha256:\\p{XDigit}{64}))?");

  /** Empty for an image in another registry, or one with no repository in its name. */
  static Optional<ImageName> parse(String image) {
    Matcher parts = FORM.matcher(image);
    if (!parts.matches()) {
      return Optional.empty();
    }
    String version =
        parts.group("digest") != null
            ? "versions/" + parts.group("digest")
            : "tags/" + requireNonNullElse(parts.group("tag"), "latest");
    String within = "packages/" + parts.group("path").replace("/", "%2F") + "/" + version;
    return Optional.of(
        new ImageName(
            parts.group("project"), parts.group("location"), parts.group("repository"), within));
  }

  String repositoryResource() {
    return Text.format("projects/%s/locations/%s/repositories/%s", project, location, repository);
  }

  String resource() {
    return repositoryResource() + "/" + within;
  }
}
