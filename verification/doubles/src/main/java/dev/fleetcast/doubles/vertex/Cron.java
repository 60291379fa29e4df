package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;
import static java.util.Objects.requireNonNullElse;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.Instant;
import java.time.ZoneId;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** A schedule's five cron fields, after an optional time zone. */
final class Cron {
  private static final Pattern ZONED = Pattern.compile("(?s)(?:(?:CRON_)?TZ=(\\S+) )?(.*)");

  private Cron() {}

  static Instant next(String cron, Instant after) {
    MatchResult parts = ZONED.matcher(cron).results().findFirst().orElseThrow();
    String zone = requireNonNullElse(parts.group(1), "UTC");
    require(
        ZoneId.getAvailableZoneIds().contains(zone), "'" + zone + "' is not an IANA time zone.");
    try {
      var parser = new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX));
      return ExecutionTime.forCron(parser.parse(parts.group(2)))
          .nextExecution(after.atZone(ZoneId.of(zone)))
          .orElseThrow(() -> Refusal.invalid("The cron '" + cron + "' never fires."))
          .toInstant();
    } catch (IllegalArgumentException e) {
      throw Refusal.invalid("Invalid cron '" + cron + "': " + e.getMessage());
    }
  }
}
