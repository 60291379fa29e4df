package dev.fleetcast.engine.source;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.DataConfig;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The only columns that a run reads.
 *
 * @param values the target, then whatever else the config needs; each arrives as a double
 * @param repeatsAllowed whether a scan must count a series' different times apart from its rows
 * @param lastVisibleTime a scan takes later targets for empty ones
 */
public record Projection(
    Column id, Column time, List<Column> values, boolean repeatsAllowed, long lastVisibleTime) {
  /** The position of the target in {@link #values}. */
  public static final int TARGET = 0;

  /** What a column is read for, with the config key that names it. */
  public enum Role {
    ID("data.ts_id_col"),
    TIME("data.date_col"),
    TARGET("data.target_col"),
    /** A number, or a time in microseconds. */
    ORDER("data.duplicates_order_col"),
    /** A time in microseconds. */
    END("data.end_col");

    private final String key;

    Role(String key) {
      this.key = key;
    }

    public String key() {
      return key;
    }
  }

  /** A column of the source. */
  public record Column(String name, Role role) {
    /** The error for a source that lacks this column. */
    public InputException missingFrom(String source, Collection<String> present) {
      return new InputException(
          Text.format(
              "%s has no column %s. Its columns are %s. Name the right one with --set %s=NAME.",
              source,
              Text.quote(name),
              present.stream().limit(50).map(Text::quote).collect(Collectors.joining(", ")),
              role.key));
    }
  }

  public static Projection of(DataConfig data) {
    List<Column> values = new ArrayList<>(List.of(new Column(data.targetCol(), Role.TARGET)));
    if (data.duplicatesOrderCol() != null) {
      values.add(new Column(data.duplicatesOrderCol(), Role.ORDER));
    }
    if (data.endCol() != null) {
      values.add(new Column(data.endCol(), Role.END));
    }
    return new Projection(
        new Column(data.tsIdCol(), Role.ID),
        new Column(data.dateCol(), Role.TIME),
        List.copyOf(values),
        data.duplicates() != DataConfig.Duplicates.FAIL,
        data.lastVisibleTime());
  }

  /** The id, the time, then the values. */
  public List<Column> columns() {
    return Stream.concat(Stream.of(id, time), values.stream()).toList();
  }

  /** The position in {@link #values} of the column with this role, or -1. */
  public int indexOf(Role role) {
    return values.stream().map(Column::role).toList().indexOf(role);
  }
}
