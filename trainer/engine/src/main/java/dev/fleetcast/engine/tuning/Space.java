package dev.fleetcast.engine.tuning;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.config.HpoConfig;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Tune;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.apache.commons.lang3.ClassUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** A model's {@link Tune} parameters, each laid along a line from 0 to 1. */
final class Space {
  private static final MathContext DIGITS = new MathContext(3);

  private final Forecaster authored;
  private final ObjectNode settings;
  private final List<Axis> axes;

  /** One parameter: a range of numbers, or equal stretches for its choices. */
  private record Axis(String key, Tune range, boolean whole, List<JsonNode> choices) {
    static Axis of(String key, RecordComponent parameter) {
      Class<?> type = ClassUtils.primitiveToWrapper(parameter.getType());
      Object[] choices =
          type == Boolean.class ? new Object[] {false, true} : type.getEnumConstants();
      return new Axis(
          key,
          parameter.getAnnotation(Tune.class),
          type != Double.class,
          choices == null
              ? List.of()
              : Arrays.stream(choices).<JsonNode>map(Json.MAPPER::valueToTree).toList());
    }

    JsonNode valueAt(double place) {
      if (!choices.isEmpty()) {
        return choices.get(Math.min(choices.size() - 1, (int) (place * choices.size())));
      }
      double scaled = low() + place * (high() - low());
      double value = range.log() ? StrictMath.exp(scaled) : scaled;
      value = whole ? Math.rint(value) : new BigDecimal(value).round(DIGITS).doubleValue();
      value = Math.max(range.min(), Math.min(range.max(), value));
      return whole
          ? JsonNodeFactory.instance.numberNode((int) value)
          : JsonNodeFactory.instance.numberNode(value);
    }

    /** NaN for a value that the model works out itself. */
    double placeOf(JsonNode value) {
      if (value.isNull()) {
        return Double.NaN;
      }
      return choices.isEmpty()
          ? Math.max(0, Math.min(1, (scaled(value.asDouble()) - low()) / (high() - low())))
          : (choices.indexOf(value) + 0.5) / choices.size();
    }

    /** Half a step more at each end gives the outer whole numbers their share. */
    private double low() {
      return scaled(range.min() - (whole ? 0.5 : 0));
    }

    private double high() {
      return scaled(range.max() + (whole ? 0.5 : 0));
    }

    private double scaled(double value) {
      return range.log() ? StrictMath.log(value) : value;
    }
  }

  /** Leaves out the parameters whose keys are fixed. */
  Space(Forecaster authored, Set<String> fixed) {
    this.authored = authored;
    settings = Json.MAPPER.valueToTree(authored);
    axes =
        HpoConfig.searched(authored).entrySet().stream()
            .filter(parameter -> !fixed.contains(parameter.getKey()))
            .map(parameter -> Axis.of(parameter.getKey(), parameter.getValue()))
            .toList();
  }

  /** For each parameter, the number of its choices, or 0 if it is a number. */
  int[] choices() {
    return axes.stream().mapToInt(axis -> axis.choices.size()).toArray();
  }

  double[] authoredPoint() {
    return axes.stream().mapToDouble(axis -> axis.placeOf(settings.get(axis.key))).toArray();
  }

  ObjectNode authoredValues() {
    return settings.deepCopy().retain(axes.stream().map(Axis::key).toList());
  }

  ObjectNode valuesAt(double[] point) {
    ObjectNode values = Json.MAPPER.createObjectNode();
    for (int i = 0; i < point.length; i++) {
      values.set(axes.get(i).key, axes.get(i).valueAt(point[i]));
    }
    return values;
  }

  /** The model with these values, or null if it refuses them beside its other settings. */
  @Nullable Forecaster with(ObjectNode values) {
    try {
      return Json.MAPPER.treeToValue(settings.deepCopy().setAll(values), authored.getClass());
    } catch (JacksonException | InputException refused) {
      return null;
    }
  }
}
