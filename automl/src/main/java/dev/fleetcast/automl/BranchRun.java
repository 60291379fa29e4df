package dev.fleetcast.automl;

import dev.fleetcast.bigquery.GoogleCloud;
import dev.fleetcast.engine.branch.BranchParts;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.run.Progress;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.pipeline.Labels;
import java.util.SortedMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * One cloud model in one run.
 *
 * @param model as the config lists it, such as {@code vertex_tide@long}
 * @param parent the id of the pipeline run or job that this process is part of
 */
public record BranchRun(
    String model,
    Manifest manifest,
    GoogleCloud cloud,
    RunStore store,
    Progress progress,
    @Nullable String parent) {

  /** Its value is {@link #id}. */
  public static final String LABEL = "fleetcast-branch";

  public RunConfig config() {
    return manifest.config();
  }

  public BranchParts parts() {
    return new BranchParts(store, manifest.runId(), model);
  }

  /**
   * Twenty hex digits for the names of tables, models and jobs. Every process of the run finds the
   * same, and no other branch or run has them, even with the same run id in another store.
   */
  public String id() {
    String identity = manifest.runId() + "\n" + manifest.createdAt() + "\n" + model;
    return DigestUtils.sha256Hex(identity).substring(0, 20);
  }

  /** For everything that the branch makes. */
  public SortedMap<String, String> labels() {
    SortedMap<String, String> labels = Labels.of(config());
    labels.putAll(cloud.labels());
    labels.put("fleetcast-run-id", Labels.safe(manifest.runId()));
    labels.put("fleetcast-model", Labels.safe(model));
    labels.put(LABEL, id());
    if (parent != null) {
      labels.put(Labels.PARENT, Labels.safe(parent));
    }
    return labels;
  }

  /** Where the branch may keep a record of its own in the store. It goes with the run. */
  public String key(String name) {
    return "runs/" + manifest.runId() + "/branches/" + model + "/" + name;
  }
}
