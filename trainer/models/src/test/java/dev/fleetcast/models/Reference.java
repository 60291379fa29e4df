package dev.fleetcast.models;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.Properties;

/** Values that R or statsmodels gave to a script in verification/references. */
public final class Reference {
  private final Properties lines = new Properties();

  private Reference() {}

  /** The output of the script with this name, less its extension. */
  public static Reference of(String script) {
    String path = "/references/" + script + ".txt";
    try (InputStream text = Reference.class.getResourceAsStream(path)) {
      Reference reference = new Reference();
      reference.lines.load(Objects.requireNonNull(text, path));
      return reference;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The numbers after a key; NaN where one is missing. */
  public double[] values(String key) {
    return Arrays.stream(Objects.requireNonNull(lines.getProperty(key), key).split(" ", -1))
        .filter(word -> !word.isEmpty())
        .mapToDouble(Double::parseDouble)
        .toArray();
  }

  /** The first number after a key. */
  public double value(String key) {
    return values(key)[0];
  }
}
