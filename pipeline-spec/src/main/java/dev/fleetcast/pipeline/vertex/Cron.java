package dev.fleetcast.pipeline.vertex;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.time.ZoneId;
import java.util.TreeSet;

/** When a schedule fires: five cron fields, in a time zone. */
public record Cron(String fields, String timeZone) {
  public Cron {
    if (!fields.matches("[\\w*/,-]+( +[\\w*/,-]+){4}")) {
      throw new InputException(
          "--cron is "
              + Text.quote(fields)
              + ". Give minute, hour, day, month and weekday in quotes, such as \"0 6 * * 1\" for Mondays at 06:00.");
    }
    if (!ZoneId.getAvailableZoneIds().contains(timeZone)) {
      throw new InputException(
          Text.format(
              "--time-zone is %s, which is no IANA time zone. The nearest is %s.",
              Text.quote(timeZone),
              Text.nearest(timeZone, new TreeSet<>(ZoneId.getAvailableZoneIds()))));
    }
  }

  String expression() {
    return "TZ=" + timeZone + " " + fields;
  }
}
