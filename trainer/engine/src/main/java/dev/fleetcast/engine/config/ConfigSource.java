package dev.fleetcast.engine.config;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/** A config as the user gives it: an optional JSON or YAML file, and overrides on top. */
public final class ConfigSource {
  private static final String SOURCE_KEY = "data.source_table";

  private final @Nullable ObjectNode file;
  private final ObjectNode tree;

  private ConfigSource(@Nullable ObjectNode file, ObjectNode tree) {
    this.file = file;
    this.tree = tree;
  }

  /** A config made of overrides alone. */
  public static ConfigSource empty() {
    return new ConfigSource(null, Json.MAPPER.createObjectNode());
  }

  /** Reads a config file. A relative source in it is taken from the file's folder. */
  public static ConfigSource read(Path path) {
    if (!Files.isRegularFile(path)) {
      throw new InputException(
          "Cannot find the config file " + Text.quote(path.toString()) + ". Check the path.");
    }
    String fix = " A config is JSON or YAML keys and values; give a data file with --source.";
    try {
      ObjectMapper mapper =
          path.toString().endsWith(".json")
              ? Json.MAPPER
              : YAMLMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();
      if (!(mapper.readTree(path) instanceof ObjectNode tree)) {
        throw new InputException(Text.quote(path.toString()) + " is not a config." + fix);
      }
      tree.remove("$schema");
      anchorSource(tree, path.toAbsolutePath().resolveSibling(""));
      return new ConfigSource(tree, tree);
    } catch (JacksonException e) {
      String line = e.getLocation() == null ? "" : ", line " + e.getLocation().getLineNr();
      throw new InputException(
          Text.format(
              "Cannot read %s%s: %s%n%s",
              Text.quote(path.toString()), line, e.getOriginalMessage().strip(), fix.strip()),
          e);
    }
  }

  /** Applies {@code key=value}, where the value is JSON or else plain text. */
  public ConfigSource set(String assignment) {
    int equals = assignment.indexOf('=');
    if (equals <= 0) {
      throw new InputException(
          "--set "
              + Text.quote(assignment)
              + " is not key=value. Write it like --set data.horizon=14.");
    }
    String key = assignment.substring(0, equals).strip();
    String text = assignment.substring(equals + 1);
    try {
      JsonNode parsed = Json.MAPPER.readTree(text);
      return with(key, parsed.isMissingNode() ? text : parsed);
    } catch (JacksonException notJson) {
      return with(key, text);
    }
  }

  /** Overrides one dotted key. */
  public ConfigSource with(String key, Object value) {
    ObjectNode changed = tree.deepCopy();
    ObjectNode section = changed;
    List<String> names = List.of(key.split("\\.", -1));
    for (String name : names.subList(0, names.size() - 1)) {
      section = section.get(name) instanceof ObjectNode inner ? inner : section.putObject(name);
    }
    section.set(names.get(names.size() - 1), Json.MAPPER.valueToTree(value));
    anchorSource(changed, Path.of("").toAbsolutePath());
    return new ConfigSource(file, changed);
  }

  /** Whether the user gave neither a file nor an override. */
  public boolean isEmpty() {
    return file == null && tree.isEmpty();
  }

  /** Checks every key and fills in the defaults. */
  public RunConfig resolve() {
    RunConfig given = Binder.bind(RunConfig.DEFAULTS, tree, "");
    String source = given.data().sourceTable();
    Checks.require(
        !source.isBlank(), "No source is set. Pass --source FILE, or set " + SOURCE_KEY + ".");
    given
        .modelParams()
        .keySet()
        .forEach(model -> ModelParameters.bind(model, tree.get("model_params").get(model)));
    Map<String, Map<String, Object>> parameters = new LinkedHashMap<>();
    given
        .forecasters()
        .forEach(
            (name, model) ->
                parameters.put(name, Json.MAPPER.convertValue(model, new TypeReference<>() {})));
    return new RunConfig(
        given.runName().isBlank() ? nameOf(source) : given.runName(),
        given.data(),
        given.models(),
        parameters,
        given.backtest(),
        given.output(),
        given.maxFailedShare());
  }

  /** Whether overrides change the results that the config file gives by itself. */
  public boolean isTrial() {
    if (file == null || file.equals(tree)) {
      return false;
    }
    RunConfig launched = resolve();
    ConfigSource written = new ConfigSource(file, file);
    if (!file.path("data").hasNonNull("source_table")) {
      written = written.with(SOURCE_KEY, launched.data().sourceTable());
    }
    try {
      return !written.resolve().equals(launched);
    } catch (InputException incompleteByItself) {
      return false;
    }
  }

  private static void anchorSource(ObjectNode tree, Path folder) {
    if (tree.get("data") instanceof ObjectNode data && data.path("source_table").isValueNode()) {
      String source = data.get("source_table").asString("");
      if (!source.isBlank()) {
        data.put("source_table", folder.resolve(source).normalize().toString());
      }
    }
  }

  /** The last part of the path that is not a pattern, without its extensions. */
  private static String nameOf(String source) {
    Path path = Path.of(source);
    while (path.getParent() != null && path.getFileName().toString().startsWith("*")) {
      path = path.getParent();
    }
    return String.valueOf(path.getFileName())
        .replaceFirst("(?i)\\.(csv|tsv|txt|parquet)(\\.gz)?$", "");
  }
}
