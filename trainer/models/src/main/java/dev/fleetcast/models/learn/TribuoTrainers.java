package dev.fleetcast.models.learn;

import com.oracle.labs.mlrg.olcut.config.Config;
import com.oracle.labs.mlrg.olcut.config.Configurable;
import com.oracle.labs.mlrg.olcut.config.ConfigurationData;
import com.oracle.labs.mlrg.olcut.config.property.SimpleProperty;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.tribuo.Trainer;

/**
 * Turns a config's words into Tribuo's description of a trainer. A name must be that of a Tribuo
 * class, and of the type that its place calls for. No class runs any code until both are known.
 */
final class TribuoTrainers {
  private static final String ROOT = "org.tribuo.";
  private static final String CLASS = "class";

  /** Where a short name is looked for. */
  private static final List<String> PACKAGES =
      List.of(
          "regression.rtree",
          "regression.rtree.impurity",
          "regression.slm",
          "regression.sgd.linear",
          "regression.sgd.fm",
          "regression.sgd.objectives",
          "regression.liblinear",
          "regression.libsvm",
          "regression.ensemble",
          "regression.baseline",
          "common.tree",
          "common.nearest",
          "common.libsvm",
          "ensemble",
          "math.optimisers",
          "math.distance",
          "math.neighbour.bruteforce",
          "math.neighbour.kdtree");

  private TribuoTrainers() {}

  /** The trainer, and then its parts. */
  static List<ConfigurationData> describe(String trainer, Map<String, Object> settings) {
    List<ConfigurationData> parts = new ArrayList<>();
    add(parts, find("trainer", trainer, Trainer.class), "settings", settings);
    return parts;
  }

  private static void add(
      List<ConfigurationData> parts, Class<?> type, String path, Map<?, ?> settings) {
    ConfigurationData part = new ConfigurationData(path, type.getName());
    parts.add(part);
    Map<String, Class<?>> options = options(type);
    settings.forEach(
        (name, value) -> {
          String key = path + "." + name;
          Class<?> wanted = options.get(String.valueOf(name));
          if (wanted == null) {
            throw new IllegalArgumentException(
                key
                    + " is no option of "
                    + type.getSimpleName()
                    + ", which has "
                    + options.keySet());
          }
          if (Configurable.class.isAssignableFrom(wanted)) {
            Map<Object, Object> own =
                new LinkedHashMap<>(
                    value instanceof Map<?, ?> map ? map : Map.of(CLASS, String.valueOf(value)));
            add(
                parts,
                find(key + "." + CLASS, String.valueOf(own.remove(CLASS)), wanted),
                key,
                own);
            part.add(String.valueOf(name), new SimpleProperty(key));
          } else {
            part.add(
                String.valueOf(name),
                new SimpleProperty(plain(key, wanted, String.valueOf(value))));
          }
        });
  }

  private static String plain(String key, Class<?> type, String value) {
    if (!type.isPrimitive() && !type.isEnum() && type != String.class) {
      throw new IllegalArgumentException(
          key
              + " is a "
              + type.getSimpleName()
              + ", which a config cannot set. Pass the trainer to the library instead");
    }
    // Tribuo would expand ${...}, and read any word but true as false.
    if (!value.matches(type == boolean.class ? "true|false" : "[\\w.+-]+")) {
      throw new IllegalArgumentException(
          key + " must be one " + type.getSimpleName() + ", but is " + value);
    }
    return value;
  }

  private static Map<String, Class<?>> options(Class<?> type) {
    Map<String, Class<?>> options = new TreeMap<>();
    for (Class<?> own = type; own != null; own = own.getSuperclass()) {
      for (Field field : own.getDeclaredFields()) {
        if (field.isAnnotationPresent(Config.class)) {
          options.put(field.getName(), field.getType());
        }
      }
    }
    return options;
  }

  private static Class<?> find(String key, String name, Class<?> wanted) {
    Stream<String> names =
        name.startsWith(ROOT)
            ? Stream.of(name)
            : PACKAGES.stream().map(folder -> ROOT + folder + "." + name);
    return names
        .flatMap(TribuoTrainers::lookUp)
        .filter(type -> wanted.isAssignableFrom(type) && !Modifier.isAbstract(type.getModifiers()))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    key
                        + " must name a "
                        + wanted.getSimpleName()
                        + " of Tribuo's, but is "
                        + name
                        + ". docs/models/learners.md lists the trainers"));
  }

  private static Stream<Class<?>> lookUp(String name) {
    try {
      return Stream.of(Class.forName(name, false, TribuoTrainers.class.getClassLoader()));
    } catch (ClassNotFoundException | NoClassDefFoundError e) {
      return Stream.empty();
    }
  }
}
