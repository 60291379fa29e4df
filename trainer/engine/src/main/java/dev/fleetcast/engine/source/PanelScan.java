package dev.fleetcast.engine.source;

import dev.fleetcast.engine.calendar.Timeline;
import java.util.List;

/** A panel's series, in {@link IdRange#ORDER}, and its times. */
public record PanelScan(List<SeriesExtent> series, Timeline timeline) {}
