package dev.fleetcast.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.registry.Table;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.shard.Rank;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** Where each of a run's records lives in the store. All but heartbeats are written once. */
public final class RunFiles {
  private static final Pattern KEY = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_.-]{0,199}");

  private final RunStore store;
  private final String folder;

  public RunFiles(RunStore store, String runId) {
    this.store = store;
    this.folder = "runs/" + runId + "/";
  }

  /** The manifest that a run key, or a run id used as one, leads to. */
  public static Optional<Manifest> find(RunStore store, String runKey) {
    String runId = store.read(keyPath(runKey)).map(id -> new String(id, UTF_8)).orElse(runKey);
    return new RunFiles(store, runId).manifest();
  }

  /** Ties a key to a run unless it is taken, and returns the run id that it leads to. */
  public static String bind(RunStore store, String runKey, String runId) {
    return new String(store.createIfAbsent(keyPath(runKey), runId.getBytes(UTF_8)), UTF_8);
  }

  private static String keyPath(String runKey) {
    if (!KEY.matcher(runKey).matches()) {
      throw new InputException(
          "The run key is "
              + Text.quote(runKey)
              + ". Use up to 200 letters, digits, dots, dashes and underscores.");
    }
    return "keys/" + runKey;
  }

  public Optional<Manifest> manifest() {
    return store.read(folder + "manifest.json").map(this::parseManifest);
  }

  public Manifest create(Manifest manifest) {
    return parseManifest(
        store.createIfAbsent(folder + "manifest.json", Json.MAPPER.writeValueAsBytes(manifest)));
  }

  public PublishPlan create(PublishPlan plan) {
    String key = folder + "publish.json";
    return parse(
        key, store.createIfAbsent(key, Json.MAPPER.writeValueAsBytes(plan)), PublishPlan.class);
  }

  /** Does nothing if another attempt committed the chunk first; its rows are the same. */
  public void commit(ChunkMarker marker) {
    store.createIfAbsent(markerKey(marker.chunk()), Json.MAPPER.writeValueAsBytes(marker));
  }

  /** Those of the chunks that no worker has committed. */
  public List<Chunk> pending(List<Chunk> chunks) {
    Set<String> committed = new HashSet<>(store.list(folder + "chunks/"));
    return chunks.stream().filter(chunk -> !committed.contains(markerKey(chunk.index()))).toList();
  }

  public ChunkMarker marker(Chunk chunk) {
    String key = markerKey(chunk.index());
    return parse(key, store.read(key).orElseThrow(), ChunkMarker.class);
  }

  public String partKey(Table table, Chunk chunk, String attempt) {
    return folder
        + "parts/"
        + table.id()
        + "/"
        + number(chunk.index())
        + "-"
        + attempt
        + ".parquet";
  }

  public String heartbeatKey(Rank rank) {
    return folder + "heartbeats/" + rank.index() + "-of-" + rank.worldSize();
  }

  private String markerKey(int chunk) {
    return folder + "chunks/" + number(chunk) + ".json";
  }

  private static String number(int chunk) {
    return StringUtils.leftPad(Integer.toString(chunk), 6, '0');
  }

  private Manifest parseManifest(byte[] json) {
    String key = folder + "manifest.json";
    int version = parse(key, json, JsonNode.class).path("format_version").asInt(0);
    if (version > Manifest.FORMAT_VERSION) {
      throw new InputException(
          Text.format(
              "%s in %s has format version %d, and this Fleetcast reads up to %d. Upgrade Fleetcast.",
              key, store.location(), version, Manifest.FORMAT_VERSION));
    }
    return parse(key, json, Manifest.class);
  }

  private <T> T parse(String key, byte[] json, Class<T> type) {
    try {
      return Json.MAPPER.readValue(json, type);
    } catch (JacksonException e) {
      throw new RunException(
          Text.format(
              "Cannot read %s in %s: %s. Delete %s there, and run again.",
              key, store.location(), e.getOriginalMessage(), folder),
          e);
    }
  }
}
