package dev.fleetcast.pipeline.kfp;

import dev.fleetcast.engine.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Finds what parsing a PipelineSpec cannot: broken references, types, cycles and placeholders. */
public final class SpecValidator {
  static final String AFTER_ANY_OUTCOME = "ALL_UPSTREAM_TASKS_COMPLETED";

  private static final Pattern NAME = Pattern.compile("[a-z0-9][a-z0-9-]{0,127}");
  private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{\\$.*?(}}|$)");
  private static final Pattern INPUT =
      Pattern.compile("\\{\\{\\$\\.inputs\\.parameters\\['([^']+)']}}");
  private static final String INPUTS = "/inputDefinitions/parameters";
  private static final String OUTPUTS = "/outputDefinitions/parameters";

  private final JsonNode spec;
  private final List<String> problems = new ArrayList<>();

  private SpecValidator(JsonNode spec) {
    this.spec = spec;
  }

  /** One sentence for each fault; none for a valid spec. */
  public static List<String> problems(JsonNode spec) {
    SpecValidator validator = new SpecValidator(spec);
    validator.checkName(text(spec.at("/pipelineInfo/name")));
    validator.checkComponent("root", spec.path("root"), Set.of());
    return validator.problems;
  }

  private void checkComponent(String name, JsonNode component, Set<String> enclosing) {
    for (Map.Entry<String, JsonNode> input : component.at(INPUTS).properties()) {
      JsonNode fallback = input.getValue().path("defaultValue");
      require(
          fallback.isMissingNode() || fits(fallback, typeOf(input.getValue())),
          "%s: the default of %s has the wrong type",
          name,
          input.getKey());
    }
    require(
        component.has("dag") != component.has("executorLabel"),
        "%s needs either tasks or an executor",
        name);
    if (component.has("executorLabel")) {
      checkContainer(name, component);
    }
    Set<String> path = new HashSet<>(enclosing);
    path.add(name);
    for (String task : component.at("/dag/tasks").propertyNames()) {
      checkTask(task, component, path);
    }
  }

  private void checkContainer(String name, JsonNode component) {
    String label = text(component.path("executorLabel"));
    JsonNode container = spec.at("/deploymentSpec/executors").path(label).path("container");
    require(
        !text(container.path("image")).isEmpty(),
        "%s: executor %s is missing or has no image",
        name,
        label);
    Stream.of("command", "args")
        .flatMap(list -> container.path(list).valueStream())
        .flatMap(word -> PLACEHOLDER.matcher(text(word)).results())
        .map(MatchResult::group)
        .forEach(
            placeholder ->
                require(
                    resolves(placeholder, component), "%s: nothing fills %s", name, placeholder));
  }

  private static boolean resolves(String placeholder, JsonNode component) {
    Matcher input = INPUT.matcher(placeholder);
    return input.matches()
        ? component.at(INPUTS).has(input.group(1))
        : RunPlaceholders.ALL.contains(placeholder);
  }

  private void checkTask(String name, JsonNode parent, Set<String> enclosing) {
    JsonNode siblings = parent.at("/dag/tasks");
    JsonNode task = siblings.path(name);
    checkName(name);
    require(!task.at("/cachingOptions/enableCache").asBoolean(false), "%s is cached", name);
    for (String other : upstreamOf(task)) {
      require(siblings.has(other), "%s waits for %s, which is not beside it", name, other);
    }
    require(!ancestorsOf(task, siblings).contains(name), "%s waits for itself", name);

    String reference = text(task.at("/componentRef/name"));
    JsonNode component = componentOf(task);
    if (!require(component.isObject(), "%s: component %s is missing", name, reference)
        || !require(!enclosing.contains(reference), "%s contains itself", reference)) {
      return;
    }
    require(
        !task.has("retryPolicy") || !component.has("dag"),
        "%s is a group, which cannot be retried",
        name);
    checkInputs(name, task, parent);
    checkComponent(reference, component, enclosing);
  }

  private void checkInputs(String name, JsonNode task, JsonNode parent) {
    JsonNode declared = componentOf(task).at(INPUTS);
    JsonNode given = task.at("/inputs/parameters");
    for (Map.Entry<String, JsonNode> input : declared.properties()) {
      require(
          given.has(input.getKey()) || input.getValue().has("defaultValue"),
          "%s: input %s is not given",
          name,
          input.getKey());
    }
    for (Map.Entry<String, JsonNode> input : given.properties()) {
      String type = typeOf(declared.path(input.getKey()));
      if (require(!type.isEmpty(), "%s: input %s is not declared", name, input.getKey())) {
        require(
            supplies(input.getValue(), type, task, parent),
            "%s: input %s has no source of type %s",
            name,
            input.getKey(),
            type);
      }
    }
  }

  private boolean supplies(JsonNode source, String type, JsonNode task, JsonNode parent) {
    if (source.has("runtimeValue")) {
      return fits(source.at("/runtimeValue/constant"), type);
    }
    if (source.has("componentInputParameter")) {
      return type.equals(
          typeOf(parent.at(INPUTS).path(text(source.path("componentInputParameter")))));
    }
    if (source.has("taskFinalStatus")) {
      return type.equals(Parameter.Type.TASK_FINAL_STATUS.name())
          && upstreamOf(task).contains(text(source.at("/taskFinalStatus/producerTask")))
          && text(task.at("/triggerPolicy/strategy")).equals(AFTER_ANY_OUTCOME);
    }
    String producer = text(source.at("/taskOutputParameter/producerTask"));
    JsonNode outputs = componentOf(parent.at("/dag/tasks").path(producer)).at(OUTPUTS);
    return upstreamOf(task).contains(producer)
        && type.equals(
            typeOf(outputs.path(text(source.at("/taskOutputParameter/outputParameterKey")))));
  }

  private static boolean fits(JsonNode value, String type) {
    return switch (type) {
      case "STRING" -> value.isString();
      case "NUMBER_INTEGER" -> value.isIntegralNumber();
      case "BOOLEAN" -> value.isBoolean();
      case "LIST" -> value.isArray();
      default -> false;
    };
  }

  private static Set<String> ancestorsOf(JsonNode task, JsonNode siblings) {
    Set<String> found = new HashSet<>();
    Deque<String> open = new ArrayDeque<>(upstreamOf(task));
    while (!open.isEmpty()) {
      String next = open.remove();
      if (found.add(next)) {
        open.addAll(upstreamOf(siblings.path(next)));
      }
    }
    return found;
  }

  private static List<String> upstreamOf(JsonNode task) {
    return task.path("dependentTasks").valueStream().map(SpecValidator::text).toList();
  }

  private JsonNode componentOf(JsonNode task) {
    return spec.path("components").path(text(task.at("/componentRef/name")));
  }

  private static String typeOf(JsonNode definition) {
    return text(definition.path("parameterType"));
  }

  private static String text(JsonNode node) {
    return node.asString("");
  }

  private void checkName(String name) {
    require(NAME.matcher(name).matches(), "\"%s\" is not a valid name", name);
  }

  private boolean require(boolean holds, String problem, Object... values) {
    if (!holds) {
      problems.add(Text.format(problem, values));
    }
    return holds;
  }
}
