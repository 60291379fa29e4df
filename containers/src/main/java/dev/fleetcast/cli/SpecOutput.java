package dev.fleetcast.cli;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.JsonNode;

/** Where a generated definition goes. */
final class SpecOutput {
  @Option(
      names = "--output",
      paramLabel = "FILE",
      description = "The JSON file to write (default: standard output).")
  @Nullable Path file;

  /** Line ends are the same on every system, so that the bytes are. */
  void write(JsonNode spec, PrintWriter out) {
    DefaultIndenter lines = new DefaultIndenter("  ", "\n");
    String text =
        Json.MAPPER
                .writer()
                .with(new DefaultPrettyPrinter().withObjectIndenter(lines).withArrayIndenter(lines))
                .writeValueAsString(spec)
            + "\n";
    if (file == null) {
      out.print(text);
      return;
    }
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw new InputException(
          Text.format(
              "Cannot write %s: %s. Give --output a file in a folder that exists.",
              Text.quote(file.toString()), e.getClass().getSimpleName()),
          e);
    }
  }
}
