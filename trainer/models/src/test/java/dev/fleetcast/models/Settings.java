package dev.fleetcast.models;

import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.Map;

/** Changes some of a model's parameters. */
public final class Settings {
  private Settings() {}

  /** A copy of the record with these components replaced. Names that it lacks are passed over. */
  @SuppressWarnings("unchecked")
  public static <T extends Forecaster> T with(T model, Map<String, Object> changes) {
    RecordComponent[] components = model.getClass().getRecordComponents();
    try {
      Object[] values = new Object[components.length];
      for (int i = 0; i < values.length; i++) {
        values[i] =
            changes.getOrDefault(
                components[i].getName(), components[i].getAccessor().invoke(model));
      }
      Class<?>[] types =
          Arrays.stream(components).map(RecordComponent::getType).toArray(Class<?>[]::new);
      return (T) model.getClass().getDeclaredConstructor(types).newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw e.getCause() instanceof RuntimeException refusal
          ? refusal
          : new IllegalStateException(e);
    }
  }

  /** An ensemble of trees makes the same promises at any size, and is quick to test when small. */
  public static <T extends Forecaster> T withFewTrees(T model) {
    boolean ensemble =
        Arrays.stream(model.getClass().getRecordComponents())
            .anyMatch(component -> component.getName().equals("nEstimators"));
    return ensemble ? with(model, Map.of("nEstimators", 8, "learningRate", 0.5)) : model;
  }
}
