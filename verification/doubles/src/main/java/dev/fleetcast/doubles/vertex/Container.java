package dev.fleetcast.doubles.vertex;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/** One attempt of one replica or task, as a local process. */
public final class Container {
  static final int KILLED = 137;
  private static final int TERMINATED = 143;
  private static final Duration GRACE = Duration.ofSeconds(30);

  private final String name;
  private final String replica;
  private final ProcessBuilder launch;
  private final CompletableFuture<Integer> exit = new CompletableFuture<>();
  private @Nullable Process process;
  private volatile boolean preempted;

  Container(String name, String replica, ProcessBuilder launch) {
    this.name = name;
    this.replica = replica;
    this.launch = launch;
  }

  /** Its task's name, or its job's display name. */
  public String name() {
    return name;
  }

  /** As {@code workerpool1-0}. */
  public String replica() {
    return replica;
  }

  public List<String> command() {
    return List.copyOf(launch.command());
  }

  public Map<String, String> environment() {
    return Map.copyOf(launch.environment());
  }

  /** Its standard output and error so far. */
  public String log() {
    try {
      return new String(Files.readAllBytes(launch.redirectOutput().file().toPath()), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Empty until it has ended. */
  public Optional<Integer> exitCode() {
    return Optional.ofNullable(exit.getNow(null));
  }

  /** Kills it as maintenance would, after which Vertex AI starts the replica again. */
  public void preempt() {
    preempted = true;
    kill();
  }

  /** Kills it as running out of memory would: with no warning, and failing its job. */
  public synchronized void kill() {
    if (process == null) {
      exit.complete(KILLED);
    } else {
      List<ProcessHandle> children = process.descendants().toList();
      process.destroyForcibly();
      children.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Override
  public String toString() {
    return name + " " + replica + exitCode().map(code -> " (exit " + code + ")").orElse("");
  }

  boolean wasPreempted() {
    return preempted;
  }

  CompletableFuture<Integer> exit() {
    return exit;
  }

  /** Starts the process, unless it has been started or stopped. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome is in `exit`.
  synchronized void start(IntUnaryOperator reportedCode) {
    if (process == null && !exit.isDone()) {
      try {
        process = launch.start();
        process.getOutputStream().close();
        process
            .onExit()
            .thenAccept(ended -> exit.complete(reportedCode.applyAsInt(ended.exitValue())));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  /** Only the first process gets SIGTERM, as in a container. The rest die with it. */
  @SuppressWarnings("FutureReturnValueIgnored") // The outcome is in `exit`.
  synchronized void terminate() {
    if (process == null) {
      exit.complete(TERMINATED);
      return;
    }
    List<ProcessHandle> children = process.descendants().toList();
    process.destroy();
    exit.copy()
        .completeOnTimeout(KILLED, GRACE.toSeconds(), TimeUnit.SECONDS)
        .thenRun(
            () -> {
              kill();
              children.forEach(ProcessHandle::destroyForcibly);
            });
  }
}
