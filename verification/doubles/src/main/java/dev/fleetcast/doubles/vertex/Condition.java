package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;
import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.protobuf.Struct;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.compiler.CelCompilerFactory;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntimeFactory;
import java.util.Map;
import java.util.regex.Pattern;

/** A task's trigger condition, in the Common Expression Language. */
final class Condition {
  private static final String PARAMETERS = "inputs.parameter_values";
  private static final Pattern REFERENCE = Pattern.compile("parameter_values\\[['\"](.*?)['\"]]");

  private Condition() {}

  static void check(Kfp.Task task) {
    String condition = task.getTriggerPolicy().getCondition();
    compile(condition);
    REFERENCE
        .matcher(condition)
        .results()
        .forEach(
            use ->
                declared(
                    task.getInputs().getParametersMap(), use.group(1), "The condition's input"));
  }

  static boolean holds(String condition, Kfp.Values inputs) {
    var parameters = Struct.newBuilder().putAllFields(inputs.getParameterValuesMap()).build();
    try {
      Object result =
          CelRuntimeFactory.standardCelRuntimeBuilder()
              .build()
              .createProgram(compile(condition))
              .eval(Map.of(PARAMETERS, parameters));
      require(result instanceof Boolean, "The condition " + condition + " gave " + result);
      return (Boolean) result;
    } catch (CelEvaluationException e) {
      throw Refusal.invalid("The condition " + condition + " failed: " + e.getMessage());
    }
  }

  private static CelAbstractSyntaxTree compile(String condition) {
    try {
      return CelCompilerFactory.standardCelCompilerBuilder()
          .addVar(PARAMETERS, MapType.create(SimpleType.STRING, SimpleType.DYN))
          .build()
          .compile(condition)
          .getAst();
    } catch (CelValidationException e) {
      throw Refusal.invalid("Invalid condition: " + e.getMessage());
    }
  }
}
