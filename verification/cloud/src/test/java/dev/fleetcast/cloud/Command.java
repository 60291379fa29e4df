package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.cli.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The outcome of one {@code fleetcast} command, run in this process. */
public record Command(int exit, String out, String err) {
  public static Command run(String... arguments) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exit = Main.execute(new PrintWriter(out), new PrintWriter(err), arguments);
    return new Command(exit, out.toString(), err.toString());
  }

  /** The same command in a JVM of its own, with this one's class path and environment. */
  public static ProcessBuilder process(List<String> jvmOptions, String... arguments) {
    return process(Main.class, jvmOptions, arguments);
  }

  /** Another main class, with the command's JVM options. */
  public static ProcessBuilder process(
      Class<?> main, List<String> jvmOptions, String... arguments) {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.add("@../../containers/jvm.options");
    words.addAll(jvmOptions);
    words.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
    words.addAll(List.of(arguments));
    return new ProcessBuilder(words);
  }

  /** Runs a command that must succeed. */
  public static Command succeed(String... arguments) {
    Command command = run(arguments);
    assertThat(command.exit).as(command.err).isZero();
    return command;
  }
}
