package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.PipelineState;
import dev.fleetcast.doubles.vertex.Containers;
import dev.fleetcast.doubles.vertex.Image;
import dev.fleetcast.doubles.vertex.VertexDouble;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.ConfigSource;
import dev.fleetcast.local.DuckDb;
import dev.fleetcast.local.LocalRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A Vertex AI double whose image is this build, and a config file that leads to it. */
final class TestVertex implements AutoCloseable {
  static final Duration LIMIT = Duration.ofMinutes(5);
  static final String IMAGE = "us-central1-docker.pkg.dev/test-project/images/fleetcast:1";

  /** What the config's jobs, and so their containers, are called. */
  static final String WORKERS = "fleetcast-panel";

  final TestCloud cloud = new TestCloud();
  final VertexDouble service;
  final Containers containers;
  final Path config;

  private final Path folder;

  TestVertex(Path folder) {
    this.folder = folder;
    config = folder.resolve("config.json");
    service = VertexDouble.start(cloud.services, folder.resolve("vertex"));
    containers = service.containers();
    List<String> java =
        Command.process(List.of("-XX:TieredStopAtLevel=1")).command().stream()
            // A container starts in a folder of its own.
            .map(
                word ->
                    word.startsWith("@") ? "@" + Path.of(word.substring(1)).toAbsolutePath() : word)
            .toList();
    containers.addImage(
        IMAGE,
        Image.running(java)
            .withEnvironment(
                Map.of("GOOGLE_APPLICATION_CREDENTIALS", folder.resolve("none.json").toString())));
    configure();
  }

  /** Writes the config file anew, with these {@code key=value} settings. */
  void configure(String... settings) {
    ConfigSource source =
        cloud.config(
            "data.horizon=3",
            "models=theta",
            "cloud.image=" + IMAGE,
            "cloud.endpoints.vertex=http://" + service.grpcEndpoint());
    for (String setting : settings) {
      source = source.set(setting);
    }
    Json.MAPPER.writeValue(config, source.resolve());
  }

  /** Runs a command, given as words with spaces between, on the config file. */
  Command run(String command, String... flags) {
    return Command.run(
        Stream.of(command.split(" "), new String[] {config.toString()}, flags)
            .flatMap(Stream::of)
            .toArray(String[]::new));
  }

  Command succeed(String command, String... flags) {
    Command result = run(command, flags);
    assertThat(result.exit()).as(() -> result.err() + containers.logs()).isZero();
    return result;
  }

  /** Submits a run, and returns its id. */
  String submit(String... flags) {
    return succeed("submit", flags).out().lines().findFirst().orElseThrow();
  }

  /** The newest pipeline run, once it has ended in this state. */
  PipelineJob awaitPipeline(PipelineState state) {
    List<PipelineJob> all = service.pipelineJobs();
    PipelineJob job = service.awaitPipelineJob(all.get(all.size() - 1).getName(), LIMIT);
    assertThat(job.getState()).as(() -> job.getError() + containers.logs()).isEqualTo(state);
    return job;
  }

  /** The jobs that do Fleetcast's training, which leaves out those that are a pipeline's tasks. */
  List<CustomJob> trainingJobs() {
    return service.customJobs().stream()
        .filter(job -> job.getDisplayName().equals(WORKERS))
        .toList();
  }

  List<List<Object>> forecasts() {
    return Panels.forecasts(cloud.registry());
  }

  /** What a plain run on a file of these rows serves. */
  List<List<Object>> forecastsOfFile(List<List<Object>> rows) throws IOException {
    Path home = Files.createTempDirectory(folder, "plain");
    Command.succeed(
        "run",
        "--source=" + Panels.writeCsv(home.resolve("panel.csv"), rows),
        "--horizon=3",
        "--models=theta",
        "--store=" + home);
    try (DuckDb duck = new DuckDb(1)) {
      return Panels.forecasts(new LocalRegistry(duck, home.resolve("registry")));
    }
  }

  /** The values of a one-column query on the registry's dataset. */
  List<Object> column(String sql) {
    return cloud.services.query(sql).values().stream().map(row -> row.get(0)).toList();
  }

  @Override
  public void close() {
    service.close();
    cloud.close();
  }
}
