package dev.fleetcast.cli;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.ConfigSource;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** The config as a generated job or pipeline passes it. People use a file and --set. */
final class SpecOptions {
  @Option(names = "--config-json", hidden = true, description = "The config file's content.")
  @Nullable String json;

  @Option(
      names = "--trial",
      hidden = true,
      description = "Flags changed the config that --config-json holds.")
  boolean trial;

  @Option(
      names = "--field",
      hidden = true,
      description = "KEY=VALUE from a form. An empty value or 0 leaves the key alone.")
  Map<String, String> fields = new LinkedHashMap<>();

  @Option(names = "--set-all", hidden = true, description = "A JSON list of KEY=VALUE.")
  String assignments = "";

  ConfigSource over(@Nullable Path file) {
    if (json != null && file != null) {
      throw new InputException("--config-json takes the place of a config file. Give one of them.");
    }
    ConfigSource config = json == null ? SetOption.read(file) : ConfigSource.parse(json);
    if (trial) {
      config = config.asTrial();
    }
    for (Map.Entry<String, String> field : fields.entrySet()) {
      // A pipeline holds whole numbers as doubles, and may print them so.
      String value = field.getValue().strip().replaceFirst("^(\\d+)\\.0$", "$1");
      if (!value.isEmpty() && !value.equals("0")) {
        config = config.with(field.getKey(), value);
      }
    }
    for (JsonNode assignment : assignmentList()) {
      config = config.set(assignment.isString() ? assignment.asString() : assignment.toString());
    }
    return config;
  }

  private JsonNode assignmentList() {
    String problem =
        "The overrides are "
            + Text.quote(assignments)
            + ". Write a JSON list, such as [\"data.horizon=14\"].";
    try {
      JsonNode list = Json.MAPPER.readTree(assignments);
      if (list.isArray() || list.isMissingNode()) {
        return list;
      }
      throw new InputException(problem);
    } catch (JacksonException e) {
      throw new InputException(problem, e);
    }
  }
}
