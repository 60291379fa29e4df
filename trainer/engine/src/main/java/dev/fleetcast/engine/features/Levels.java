package dev.fleetcast.engine.features;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.source.CovariateFacts;
import dev.fleetcast.engine.source.TextKey;
import java.util.Arrays;

/** Turns the {@link TextKey}s of a category into its codes. */
public final class Levels {
  private final String column;
  private final double[] keys;
  private final int[] codes;

  public Levels(CovariateFacts facts) {
    column = facts.name();
    double[] byCode = facts.levels().stream().mapToDouble(TextKey::of).toArray();
    keys = Arrays.stream(byCode).sorted().toArray();
    codes = new int[keys.length];
    for (int code = 0; code < byCode.length; code++) {
      codes[Arrays.binarySearch(keys, byCode[code])] = code;
    }
  }

  public int code(double key) {
    int at = Arrays.binarySearch(keys, key);
    if (at < 0) {
      throw new RunException(
          "Column "
              + Text.quote(column)
              + " has a text that it did not have when the run was prepared. Start a new run.");
    }
    return codes[at];
  }
}
