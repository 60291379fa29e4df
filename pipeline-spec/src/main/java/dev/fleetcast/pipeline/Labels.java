package dev.fleetcast.pipeline;

import dev.fleetcast.engine.config.RunConfig;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;

/** The labels by which Fleetcast finds its jobs and pipelines again. */
public final class Labels {
  /** Its value is {@code true}. */
  public static final String OURS = "fleetcast";

  public static final String RUN_NAME = "fleetcast-run-name";
  public static final String RUN_KEY = "fleetcast-run-key";

  /** On a job: the pipeline run or job that launched it. */
  public static final String PARENT = "fleetcast-parent";

  private static final int LONGEST = 63;
  private static final int DIGEST = 8;

  private Labels() {}

  /** The user's labels and ours, for anything that runs this config. */
  public static SortedMap<String, String> of(RunConfig config) {
    SortedMap<String, String> labels = new TreeMap<>(config.cloud().labels());
    labels.put(OURS, "true");
    labels.put(RUN_NAME, safe(config.runName()));
    return labels;
  }

  /**
   * Any text in lower-case letters, digits, dashes and underscores, as labels allow. Different
   * texts stay different: one that had to change gains a digest.
   */
  public static String safe(String text) {
    String words =
        StringUtils.strip(text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9_]+", "-"), "-");
    if (words.equals(text) && !words.isEmpty() && words.length() <= LONGEST) {
      return words;
    }
    String digest = DigestUtils.sha256Hex(text).substring(0, DIGEST);
    return StringUtils.stripStart(
        StringUtils.left(words, LONGEST - DIGEST - 1) + "-" + digest, "-");
  }
}
