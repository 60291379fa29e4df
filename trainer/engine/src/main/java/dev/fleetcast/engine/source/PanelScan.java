package dev.fleetcast.engine.source;

import dev.fleetcast.engine.calendar.Timeline;
import java.util.List;

/**
 * A panel's series, in {@link IdRange#ORDER}, and its times.
 *
 * @param targetsDigest changes when any id, time or value of a target does, and not with row order
 */
public record PanelScan(List<SeriesExtent> series, Timeline timeline, long targetsDigest) {}
