package dev.fleetcast.doubles.vertex;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.common.io.Resources;
import com.google.protobuf.Struct;
import com.google.protobuf.util.Values;
import dev.fleetcast.doubles.CloudDouble;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh double for each test, with an image that is a shell, and a pipeline that uses it. */
abstract class VertexFixture {
  static final String PARENT = "projects/test-project/locations/us-central1";
  static final Duration LIMIT = Duration.ofSeconds(30);

  final CloudDouble cloud = CloudDouble.start();
  @TempDir Path folder;
  VertexDouble vertex;
  Containers containers;

  @BeforeEach
  void start() {
    vertex = VertexDouble.start(cloud, folder);
    containers = vertex.containers();
    containers.addImage("shell", Image.running(List.of("sh", "-c")));
  }

  @AfterEach
  void stop() {
    vertex.close();
    cloud.close();
  }

  static String definition() throws IOException {
    return Resources.toString(Resources.getResource(VertexFixture.class, "pipeline.json"), UTF_8);
  }

  static PipelineJob.Builder pipelineJob(String definition, String word) {
    var job =
        PipelineJob.newBuilder().setPipelineSpec(Protos.parse(definition, Struct.newBuilder()));
    job.getRuntimeConfigBuilder()
        .setGcsOutputDirectory("gs://bucket/root")
        .putParameterValues("word", Values.of(word));
    return job;
  }

  List<Container> named(String name) {
    return containers.all().stream().filter(container -> container.name().equals(name)).toList();
  }
}
