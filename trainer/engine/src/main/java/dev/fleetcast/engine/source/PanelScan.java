package dev.fleetcast.engine.source;

import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.calendar.Timeline;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A panel's series, in {@link IdRange#ORDER}, and its times.
 *
 * @param targetsDigest changes when any id, time or value of a target does, and not with row order
 * @param covariates in the projection's order
 * @param hints sentences about columns that the user may have overlooked
 */
public record PanelScan(
    List<SeriesExtent> series,
    Timeline timeline,
    long targetsDigest,
    List<CovariateFacts> covariates,
    List<String> hints) {

  /** For a panel with no covariates. */
  public PanelScan(List<SeriesExtent> series, Timeline timeline, long targetsDigest) {
    this(series, timeline, targetsDigest, List.of(), List.of());
  }

  /** This scan with what it found of the covariates. */
  public PanelScan with(List<CovariateSurvey> surveys) {
    return new PanelScan(
        series,
        timeline,
        targetsDigest,
        surveys.stream().map(CovariateSurvey::finish).toList(),
        surveys.stream().flatMap(CovariateSurvey::hint).toList());
  }

  public PanelScan withHint(String hint) {
    List<String> all = Stream.concat(hints.stream(), Stream.of(hint)).toList();
    return new PanelScan(series, timeline, targetsDigest, covariates, all);
  }

  /** The panel's end, if some rows come after it. */
  public OptionalLong endBeforeFutureRows() {
    OptionalLong end =
        series.stream()
            .map(SeriesExtent::targets)
            .filter(Objects::nonNull)
            .mapToLong(Span::last)
            .max();
    return end.isPresent() && end.getAsLong() < timeline.time(timeline.size() - 1)
        ? end
        : OptionalLong.empty();
  }
}
