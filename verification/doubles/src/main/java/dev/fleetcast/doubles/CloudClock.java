package dev.fleetcast.doubles;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** The services' clock: real time, plus whatever a test has added. */
public final class CloudClock implements InstantSource {
  private long offsetMillis;
  private long latestMillis;

  CloudClock() {}

  @Override
  public synchronized Instant instant() {
    latestMillis = Math.max(latestMillis, System.currentTimeMillis() + offsetMillis);
    return Instant.ofEpochMilli(latestMillis);
  }

  public synchronized void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("Cannot turn the clock back by " + time.negated());
    }
    latestMillis = millis() + time.toMillis();
    offsetMillis += time.toMillis();
  }

  /** A commit time after every time handed out so far, so that no write joins an old snapshot. */
  synchronized long commitMillis() {
    latestMillis = millis() + 1;
    return latestMillis;
  }
}
