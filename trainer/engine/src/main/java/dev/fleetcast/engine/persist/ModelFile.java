package dev.fleetcast.engine.persist;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.Scratch;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.fit.Contender;
import dev.fleetcast.engine.fit.SeriesFitter;
import dev.fleetcast.engine.shard.Chunk;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.transform.BoxCox;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** One chunk's fitted models, as JSON lines. Each goes to disk as soon as it is fitted. */
public final class ModelFile implements SeriesFitter.Keeper, AutoCloseable {
  private final RunStore store;
  private final Manifest manifest;
  private final KeptModels places;
  private final String key;
  private final Path file;
  private final OutputStream lines;
  private boolean empty = true;

  /** One line. */
  private record Line(
      int formatVersion,
      String tsId,
      String modelType,
      Forecaster settings,
      @Nullable String fleetModel,
      @Nullable String fallbackModel,
      String historyStart,
      String historyEnd,
      @Nullable BoxCox transform,
      Map<String, Object> state) {}

  public ModelFile(RunStore store, Manifest manifest, Chunk chunk, Scratch scratch) {
    this.store = store;
    this.manifest = manifest;
    places = new KeptModels(store, manifest.runId());
    key = places.seriesKey(chunk);
    file = scratch.file(StringUtils.substringAfterLast(key, "/"));
    try {
      lines = new GZIPOutputStream(new BufferedOutputStream(Files.newOutputStream(file)));
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  @Override
  public String keep(String id, Contender model, SeriesFitter.Kept fit) {
    boolean shared = model.learnedFromFleet() && fit.fallbackModel() == null;
    Line line =
        new Line(
            KeptModels.FORMAT_VERSION,
            id,
            model.name(),
            model.settings(),
            shared ? address(places.fleetKey(manifest, model.name())) : null,
            fit.fallbackModel(),
            Times.format(fit.historyStart()),
            Times.format(fit.historyEnd()),
            fit.transform(),
            fit.model().state());
    try {
      lines.write(Json.MAPPER.writeValueAsBytes(line));
      lines.write('\n');
    } catch (IOException e) {
      throw cannotWrite(e);
    }
    empty = false;
    return address(key);
  }

  /** Puts the finished file in the store. */
  public void store() {
    close();
    if (!empty) {
      store.upload(key, file);
    }
  }

  @Override
  public void close() {
    try {
      lines.close();
    } catch (IOException e) {
      throw cannotWrite(e);
    }
  }

  private String address(String storeKey) {
    return store.location() + "/" + storeKey;
  }

  private RunException cannotWrite(IOException cause) {
    return Scratch.cannotWrite(file, cause);
  }
}
