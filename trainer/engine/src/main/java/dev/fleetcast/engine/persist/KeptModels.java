package dev.fleetcast.engine.persist;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.ModelCatalog;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunFiles;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.models.Forecaster;
import java.util.HashSet;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.node.ObjectNode;

/**
 * Where a run's fitted models are kept. They lie apart from its working files, since they last as
 * long as its results. The format is in docs/global-models.md.
 */
public final class KeptModels {
  static final int FORMAT_VERSION = 1;
  private static final String ROOT = "models/";
  private static final String USERS = "/published/";

  private final RunStore store;
  private final String runId;

  public KeptModels(RunStore store, String runId) {
    this.store = store;
    this.runId = runId;
  }

  /** Keeps the text of a global model, which all of its series share. */
  public void keepFleetModel(Manifest manifest, String model, Forecaster settings, String learned) {
    ObjectNode record =
        Json.MAPPER
            .createObjectNode()
            .put("format_version", FORMAT_VERSION)
            .put("model_type", model);
    record.putPOJO("settings", settings).put("learned", learned);
    store.createIfAbsent(
        fleetKey(manifest, model), Json.MAPPER.writeValueAsString(record).getBytes(UTF_8));
  }

  /** Numbered, since some file systems cannot tell two variants apart by case. */
  String fleetKey(Manifest manifest, String model) {
    return ROOT
        + runId
        + "/fleet/"
        + manifest.config().models().indexOf(model)
        + "-"
        + ModelCatalog.baseOf(model)
        + ".json";
  }

  String seriesKey(Chunk chunk) {
    return Text.format(
        "%s%s/series/%06d-%s.jsonl.gz", ROOT, runId, chunk.index(), RunFiles.newAttempt());
  }

  /** Notes that a published run names these models. One that supersedes it names them too. */
  public void usedBy(String publishedId) {
    store.createIfAbsent(ROOT + runId + USERS + publishedId, new byte[0]);
  }

  /** Deletes the models that only this run names. It can be stopped and repeated. */
  public void release() {
    Set<String> makers = new HashSet<>(Set.of(runId));
    for (String key : store.list(ROOT)) {
      if (key.endsWith(USERS + runId)) {
        makers.add(StringUtils.substringBetween(key, ROOT, USERS));
      }
    }
    for (String maker : makers) {
      String own = ROOT + maker + USERS + runId;
      if (store.list(ROOT + maker + USERS).stream().allMatch(own::equals)) {
        store.delete(ROOT + maker + "/series/");
        store.delete(ROOT + maker + "/fleet/");
        store.delete(ROOT + maker + "/");
      } else {
        store.delete(own);
      }
    }
  }
}
