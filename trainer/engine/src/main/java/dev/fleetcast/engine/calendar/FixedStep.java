package dev.fleetcast.engine.calendar;

import java.math.BigDecimal;

/** A step of one length: minutes, hours, days or weeks. */
public record FixedStep(long micros) implements Frequency {
  private static final long WEEKS_IN_YEAR = 52;

  @Override
  public Grid gridFrom(long origin) {
    return new Grid() {
      @Override
      public long timeAt(long index) {
        return origin + index * micros;
      }

      @Override
      public long floorIndex(long time) {
        return Math.floorDiv(time - origin, micros);
      }
    };
  }

  @Override
  public int seasonLength() {
    long season =
        micros < Times.DAY
            ? Times.DAY
            : micros == Times.DAY ? Times.WEEK : WEEKS_IN_YEAR * Times.WEEK;
    boolean fits = season % micros == 0 && (micros <= Times.DAY || micros % Times.WEEK == 0);
    return fits ? (int) (season / micros) : 1;
  }

  @Override
  public long typicalLength() {
    return micros;
  }

  @Override
  public String code() {
    long[] units = {Times.WEEK, Times.DAY, Times.HOUR, Times.MINUTE};
    String[] names = {"W", "D", "h", "min"};
    for (int i = 0; i < units.length; i++) {
      if (micros % units[i] == 0) {
        return (micros == units[i] ? "" : Long.toString(micros / units[i])) + names[i];
      }
    }
    return BigDecimal.valueOf(micros, 6).stripTrailingZeros().toPlainString() + "s";
  }
}
