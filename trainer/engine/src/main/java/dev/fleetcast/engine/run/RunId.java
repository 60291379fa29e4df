package dev.fleetcast.engine.run;

import dev.fleetcast.engine.Digests;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.util.Locale;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;

/** A run's id is its name in letters, digits and dashes, then a digest. */
public final class RunId {
  private static final int LONGEST_SLUG = 60;
  private static final Pattern SHAPE =
      Pattern.compile("[a-z0-9-]+-\\p{XDigit}{" + Digests.LENGTH + "}");

  private RunId() {}

  /** What the ids of a name's runs start with. Other names may share it. */
  public static String prefix(String runName) {
    String words = runName.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
    String slug = StringUtils.strip(StringUtils.left(words, LONGEST_SLUG), "-");
    return (slug.isEmpty() ? "run" : slug) + "-";
  }

  /** Returns a user's text if it is a run id, which is then safe in a path or a query. */
  public static String checked(String text) {
    if (!SHAPE.matcher(text).matches()) {
      throw new InputException(
          Text.quote(text) + " is not a run id. The view v_run_summary lists them.");
    }
    return text;
  }
}
