package dev.fleetcast.engine.summary;

import dev.fleetcast.engine.Text;
import org.apache.commons.lang3.StringUtils;

/** How many series had one kind of fault, and the first of them. */
public record Failures(long series, String firstId, String detail) {
  public static final Failures NONE = new Failures(0, "", "");

  Failures plus(Failures later) {
    return series == 0 ? later : new Failures(series + later.series, firstId, detail);
  }

  /** One indented line, with an example. */
  public String describe(String kind) {
    return Text.format(
        "  %s, %,d series, such as %s: %s.",
        kind, series, Text.quote(firstId), Text.printable(StringUtils.stripEnd(detail, ".")));
  }
}
