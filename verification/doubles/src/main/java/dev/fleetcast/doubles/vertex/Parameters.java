package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.protobuf.Value;
import com.google.protobuf.util.Values;

/** The types of pipeline parameters, and their text forms. */
final class Parameters {
  private static final double LARGEST_EXACT_INTEGER = (1L << 53) - 1.0;

  private Parameters() {}

  static Value check(Value value, Kfp.Type type, String name) {
    double number = value.getNumberValue();
    boolean fits =
        switch (type) {
          case STRING -> value.hasStringValue();
          case BOOLEAN -> value.hasBoolValue();
          case NUMBER_DOUBLE -> value.hasNumberValue();
          case NUMBER_INTEGER -> value.hasNumberValue() && isWhole(number);
          case LIST -> value.hasListValue();
          case STRUCT, TASK_FINAL_STATUS -> value.hasStructValue();
          default -> false;
        };
    require(fits, "The parameter '" + name + "' is a " + type + ", but got " + Protos.json(value));
    return value;
  }

  /** Adds the defaults, drops what is not declared, and refuses what is missing or mistyped. */
  static Kfp.Values bind(Kfp.Values given, Kfp.Inputs declared) {
    var bound = given.toBuilder().clearParameterValues();
    declared
        .getParametersMap()
        .forEach(
            (name, parameter) -> {
              if (given.containsParameterValues(name) || parameter.hasDefaultValue()) {
                Value value = given.getParameterValuesOrDefault(name, parameter.getDefaultValue());
                bound.putParameterValues(name, check(value, parameter.getParameterType(), name));
              } else {
                require(parameter.getIsOptional(), "The parameter '" + name + "' has no value.");
              }
            });
    return bound.build();
  }

  static String text(Value value) {
    if (value.hasNumberValue() && isWhole(value.getNumberValue())) {
      return String.valueOf((long) value.getNumberValue());
    }
    return value.hasStringValue() ? value.getStringValue() : Protos.json(value);
  }

  static Value parse(String text, Kfp.Type type) {
    return type == Kfp.Type.STRING
        ? Values.of(text)
        : Protos.parse(text, Value.newBuilder()).build();
  }

  private static boolean isWhole(double number) {
    return number == Math.rint(number) && Math.abs(number) <= LARGEST_EXACT_INTEGER;
  }
}
