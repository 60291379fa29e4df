package dev.fleetcast.cloud.streams;

import dev.fleetcast.cloud.Command;
import dev.fleetcast.cloud.TestCloud;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;

/**
 * Serves a shuffled panel, and starts the {@link Race} in a JVM of its own, so that the server's
 * work is not counted as the readers'. The arguments are the series, the days of each, then any
 * options for that JVM.
 */
public final class StreamsBenchmark {
  private StreamsBenchmark() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    int exit;
    try (TestCloud cloud = new TestCloud()) {
      new GeneratedPanel(Integer.parseInt(args[0]), Integer.parseInt(args[1])).createSource(cloud);
      String[] arguments =
          Stream.concat(Stream.of(args[0], args[1]), cloud.settings().stream())
              .toArray(String[]::new);
      List<String> jvmOptions = List.of(args).subList(2, args.length);
      exit = Command.process(Race.class, jvmOptions, arguments).inheritIO().start().waitFor();
    }
    System.exit(exit);
  }
}
