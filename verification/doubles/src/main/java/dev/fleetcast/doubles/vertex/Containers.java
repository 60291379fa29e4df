package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;

import com.google.cloud.aiplatform.v1.ContainerSpec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * The processes that jobs and tasks run, and a test's hold over them. A {@code name} is a regular
 * expression for a whole {@link Container#name()}. Thread-safe.
 */
public final class Containers {
  private record Failure(String name, boolean afterWork) {}

  private static final Pattern REFERENCE = Pattern.compile("\\$\\$|\\$\\((\\w+)\\)");

  private final Path folder;
  private final Map<String, Image> images = new HashMap<>();
  private final List<Container> all = new ArrayList<>();
  private final List<Failure> failures = new ArrayList<>();
  private final Set<String> held = new HashSet<>();
  private final Map<Container, Runnable> waiting = new LinkedHashMap<>();

  Containers(Path folder) {
    this.folder = folder;
  }

  /** A job with any other image fails, as when the registry does not have it. */
  public synchronized void addImage(String uri, Image image) {
    images.put(uri, image);
  }

  /** The next {@code count} containers of this name exit with 1, having run nothing. */
  public synchronized void fail(String name, int count) {
    failures.addAll(Collections.nCopies(count, new Failure(name, false)));
  }

  /** The next {@code count} containers of this name do all their work, then exit with 1. */
  public synchronized void failAfterWork(String name, int count) {
    failures.addAll(Collections.nCopies(count, new Failure(name, true)));
  }

  /** New containers of this name count as running, but start no process until released. */
  public synchronized void hold(String name) {
    held.add(name);
  }

  /** Ends every hold, and drops the failures that have not struck yet. */
  public synchronized void release() {
    held.clear();
    failures.clear();
    waiting.values().forEach(Runnable::run);
    waiting.clear();
  }

  /** The oldest running container of this name, once there is one. */
  public synchronized Container awaitRunning(String name, Duration limit) {
    var found = new ArrayList<Container>();
    Waiting.until(
        this,
        () -> found.addAll(running().stream().filter(c -> c.name().matches(name)).toList()),
        limit,
        name);
    return found.get(0);
  }

  /** Every container so far, oldest first. */
  public synchronized List<Container> all() {
    return List.copyOf(all);
  }

  public List<Container> running() {
    return all().stream().filter(container -> container.exitCode().isEmpty()).toList();
  }

  /** Every container's log under a heading, for the message of a failed assertion. */
  public String logs() {
    return all().stream().map(c -> "--- " + c + "\n" + c.log()).collect(Collectors.joining());
  }

  /** Kills every container. With no image left, no other can start. */
  synchronized void close() {
    images.clear();
    running().forEach(Container::kill);
  }

  synchronized Container start(
      String name, String replica, ContainerSpec spec, Map<String, String> fromVertex) {
    Image image = declared(images, spec.getImageUri(), "The image");
    var launch = inNewFolder(new ProcessBuilder(image.commandLine(spec)));
    Map<String, String> environment = launch.environment();
    environment.keySet().retainAll(Set.of("PATH"));
    environment.put("NO_GCE_CHECK", "true");
    environment.putAll(image.environment());
    environment.putAll(fromVertex);
    spec.getEnvList().forEach(v -> environment.put(v.getName(), expand(v.getValue(), environment)));

    var container = new Container(name, replica, launch);
    Optional<Failure> failure = failures.stream().filter(f -> name.matches(f.name())).findFirst();
    failure.ifPresent(failures::remove);
    Runnable start = () -> container.start(code -> failure.isPresent() ? 1 : code);
    if (failure.isPresent() && !failure.get().afterWork()) {
      container.exit().complete(1);
    } else if (held.stream().anyMatch(name::matches)) {
      waiting.put(container, start);
    } else {
      start.run();
    }
    all.add(container);
    notifyAll();
    return container;
  }

  /** No container sees another's files. */
  private ProcessBuilder inNewFolder(ProcessBuilder launch) {
    try {
      Path home = Files.createTempDirectory(folder, "container");
      Path log = Files.createFile(Path.of(home + ".log"));
      return launch.directory(home.toFile()).redirectErrorStream(true).redirectOutput(log.toFile());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static String expand(String value, Map<String, String> earlier) {
    return REFERENCE
        .matcher(value)
        .replaceAll(
            match ->
                Matcher.quoteReplacement(
                    match.group(1) == null
                        ? "$"
                        : earlier.getOrDefault(match.group(1), match.group())));
  }
}
