package dev.fleetcast.engine.draft;

import dev.fleetcast.engine.grid.Gridded;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What training leaves of one series, in the one shape that every family shares. Exactly one of
 * {@code frame}, {@code inactive} and {@code failure} is set.
 */
public record SeriesDraft(
    String id,
    @Nullable Frame frame,
    List<ModelDraft> models,
    Gridded.@Nullable Inactive inactive,
    Gridded.@Nullable Failed failure) {

  public static SeriesDraft of(String id, Frame frame, List<ModelDraft> models) {
    return new SeriesDraft(id, frame, models, null, null);
  }

  public static SeriesDraft of(String id, Gridded.Inactive inactive) {
    return new SeriesDraft(id, null, List.of(), inactive, null);
  }

  public static SeriesDraft of(String id, Gridded.Failed failure) {
    return new SeriesDraft(id, null, List.of(), null, failure);
  }

  public SeriesDraft withModels(List<ModelDraft> others) {
    return new SeriesDraft(id, frame, others, inactive, failure);
  }

  /** None unless it has a frame. */
  public List<Window> windows() {
    return frame == null ? List.of() : frame.windows();
  }

  public @Nullable ModelDraft model(String name) {
    for (ModelDraft model : models) {
      if (model.model().equals(name)) {
        return model;
      }
    }
    return null;
  }
}
