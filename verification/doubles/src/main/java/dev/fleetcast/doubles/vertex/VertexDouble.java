package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.cloud.aiplatform.v1.Schedule;
import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.doubles.Environment;
import dev.fleetcast.doubles.HttpService;
import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.stream.Stream;

/**
 * Vertex AI's custom jobs, pipelines, schedules and AutoML on loopback, with each container run as
 * a local process. It shares the clock, faults and denials of a {@link CloudDouble}. Thread-safe.
 */
public final class VertexDouble implements AutoCloseable {
  private static final Duration CLOSING_LIMIT = Duration.ofSeconds(30);

  private final ExecutorService threads = Environment.daemonThreads("vertex-double");
  private final GcsMount mount;
  private final Containers containers;
  private final CustomJobs customJobs;
  private final PipelineJobs pipelineJobs;
  private final Schedules schedules;
  private final Server grpc;
  private final HttpService rest;

  private VertexDouble(CloudDouble cloud, Path folder) throws IOException {
    Environment environment = cloud.environment();
    mount = new GcsMount(Files.createDirectories(folder.resolve("gcs")));
    containers = new Containers(folder);
    customJobs = new CustomJobs(containers, environment.clock(), threads);
    pipelineJobs = new PipelineJobs(cloud, customJobs, mount, threads);
    schedules = new Schedules(pipelineJobs, environment.clock());
    var api = new GrpcApi(environment);
    grpc =
        NettyServerBuilder.forAddress(HttpService.freeLoopbackPort())
            .executor(threads)
            .addService(api.jobService(customJobs, autoMl()))
            .addService(api.pipelineService(pipelineJobs))
            .addService(api.scheduleService(schedules))
            .addService(api.datasetService(autoMl()))
            .addService(api.modelService(autoMl()))
            .addService(api.operationsService())
            .build()
            .start();
    rest = new HttpService(environment.faults(), threads);
    new RestApi(environment, customJobs).register(rest);
  }

  /** The folder takes the containers' working folders and logs, and the stand-in for /gcs. */
  public static VertexDouble start(CloudDouble cloud, Path folder) {
    try {
      return new VertexDouble(cloud, folder.toAbsolutePath());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** As {@code 127.0.0.1:port}, in plaintext. */
  public String grpcEndpoint() {
    return CloudDouble.HOST + ":" + grpc.getPort();
  }

  /** As {@code http://127.0.0.1:port}. */
  public String restEndpoint() {
    return rest.endpoint();
  }

  public Containers containers() {
    return containers;
  }

  public AutoMl autoMl() {
    return pipelineJobs.autoMl;
  }

  public GcsMount gcsMount() {
    return mount;
  }

  /** Oldest first. Each attempt of a pipeline's container task is one of them. */
  public List<CustomJob> customJobs() {
    return customJobs.stored.all();
  }

  /** Oldest first. */
  public List<PipelineJob> pipelineJobs() {
    return pipelineJobs.stored.all();
  }

  /** Oldest first. */
  public List<Schedule> schedules() {
    return schedules.stored.all();
  }

  /** The names of the pipeline jobs, then the custom jobs, that have not ended. */
  public List<String> unfinishedJobs() {
    return Stream.concat(
            pipelineJobs().stream().filter(job -> !job.hasEndTime()).map(PipelineJob::getName),
            customJobs().stream().filter(job -> !job.hasEndTime()).map(CustomJob::getName))
        .toList();
  }

  /** The job, once it has ended. */
  public CustomJob awaitCustomJob(String name, Duration limit) {
    return customJobs.stored.await(name, CustomJob::hasEndTime, limit);
  }

  /** The job, once it has ended. */
  public PipelineJob awaitPipelineJob(String name, Duration limit) {
    return pipelineJobs.stored.await(name, PipelineJob::hasEndTime, limit);
  }

  /** Acts as if the schedule's time had come. Empty if that starts no run now. */
  public Optional<PipelineJob> fire(String schedule) {
    return schedules.fire(schedule);
  }

  public List<Notification> notifications() {
    return pipelineJobs.notifications();
  }

  /** Returns when every container has been killed. */
  @Override
  public void close() {
    grpc.shutdownNow();
    rest.close();
    schedules.dropQueued();
    autoMl().release();
    containers.close();
    customJobs().forEach(job -> awaitCustomJob(job.getName(), CLOSING_LIMIT));
    pipelineJobs().forEach(job -> awaitPipelineJob(job.getName(), CLOSING_LIMIT));
    threads.shutdown();
  }
}
