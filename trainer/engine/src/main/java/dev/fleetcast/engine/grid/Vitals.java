package dev.fleetcast.engine.grid;

import dev.fleetcast.engine.calendar.Frequency;
import dev.fleetcast.engine.calendar.Span;
import java.util.List;

/**
 * What shows whether a table was refreshed, and in full.
 *
 * @param targetsDigest see {@link PanelScan}
 * @param series those with any target
 * @param reporting those with a target in the panel's newest period
 */
public record Vitals(long targetsDigest, long series, long reporting) {
  static Vitals of(long targetsDigest, List<Span> targets, Frequency frequency, long panelEnd) {
    long reporting =
        targets.stream()
            .filter(span -> frequency.gridFrom(span.last()).timeAt(1) > panelEnd)
            .count();
    return new Vitals(targetsDigest, targets.size(), reporting);
  }
}
