package dev.fleetcast.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.RunException;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The {@code fleetcast} command. */
@Command(
    name = "fleetcast",
    description = "Forecasts every series of a long table (id, time, target).",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final int BAD_INPUT = 2;
  private static final int FAILURE = 1;

  private static final List<Class<?>> COMMANDS =
      List.of(
          RunCommand.class,
          PrepareCommand.class,
          TrainCommand.class,
          BranchCommand.class,
          PublishCommand.class,
          PlanCommand.class,
          FutureRowsCommand.class,
          QueryCommand.class,
          DecisionCommand.Promote.class,
          DecisionCommand.Withdraw.class,
          CleanupCommand.class,
          ModelsCommand.class,
          SampleCommand.class,
          SchemaCommand.class);

  private Main() {}

  public static void main(String[] args) {
    PrintWriter out = new PrintWriter(System.out, false, UTF_8);
    PrintWriter err = new PrintWriter(System.err, true, UTF_8);
    System.exit(execute(out, err, args));
  }

  /** Runs one command, and returns its exit code. */
  public static int execute(PrintWriter out, PrintWriter err, String... args) {
    try {
      return commandLine(args)
          .setOut(out)
          .setErr(err)
          .setExpandAtFiles(false)
          .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, err))
          .execute(args);
    } catch (OutOfMemoryError e) {
      err.println(
          "error: Java ran out of memory. Lower --threads, or give it more with"
              + " FLEETCAST_JAVA_OPTS=-Xmx8g, then run the same command again.");
      return FAILURE;
    } finally {
      out.flush();
      err.flush();
    }
  }

  /** Picocli is slow to read a command's options, so it gets only the one that was named. */
  private static CommandLine commandLine(String[] args) {
    CommandLine line = new CommandLine(new Main());
    for (Class<?> command : COMMANDS) {
      if (args.length > 0 && command.getAnnotation(Command.class).name().equals(args[0])) {
        return line.addSubcommand(command);
      }
    }
    COMMANDS.forEach(line::addSubcommand);
    CloudCommand.all().forEach(line::addSubcommand);
    return line;
  }

  /** Only a failure that nobody foresaw gets a stack trace. */
  private static int report(Exception failure, PrintWriter err) {
    if (failure instanceof InputException || failure instanceof RunException) {
      err.println("error: " + failure.getMessage());
    } else {
      err.println("error: This is a bug in Fleetcast. Please report it with the lines below.");
      failure.printStackTrace(err);
    }
    return failure instanceof InputException ? BAD_INPUT : FAILURE;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {
        "Fleetcast "
            + Main.class.getPackage().getImplementationVersion()
            + ", build "
            + Adapters.build()
      };
    }
  }
}
