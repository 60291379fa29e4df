package dev.fleetcast.engine.plan;

import dev.fleetcast.engine.calendar.FrequencyCode;
import dev.fleetcast.engine.config.DataConfig;
import dev.fleetcast.engine.grid.Profile;
import java.util.Objects;

/** The size of a panel, as far as an estimate needs it. */
public record PanelSize(long series, int meanLength, int seasonLength) {
  /** What a table's row count is divided by when nothing has been scanned. */
  static final int ASSUMED_LENGTH = 730;

  public static PanelSize of(Profile profile) {
    return new PanelSize(
        profile.series(),
        (int) Math.min(DataConfig.MAX_POINTS, profile.rows() / profile.series()),
        profile.seasonLength());
  }

  static PanelSize assumed(long rows, DataConfig data) {
    long series =
        Math.min(
            Math.max(1, rows / ASSUMED_LENGTH),
            Objects.requireNonNullElse(data.seriesLimit(), Integer.MAX_VALUE));
    int usualSeason =
        FrequencyCode.parse(Objects.requireNonNullElse(data.freq(), "D")).step().seasonLength();
    return new PanelSize(
        series, ASSUMED_LENGTH, Objects.requireNonNullElse(data.seasonLength(), usualSeason));
  }
}
