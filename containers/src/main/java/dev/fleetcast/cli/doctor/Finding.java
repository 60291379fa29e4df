package dev.fleetcast.cli.doctor;

import java.util.List;

/** What one check found, and the commands that fix it. */
record Finding(Level level, String text, List<String> commands) {
  enum Level {
    OK,
    WARN,
    FAIL,
    SKIP
  }

  static Finding ok(String text) {
    return new Finding(Level.OK, text, List.of());
  }

  static Finding warning(String text, String... commands) {
    return new Finding(Level.WARN, text, List.of(commands));
  }

  static Finding failed(String text, String... commands) {
    return new Finding(Level.FAIL, text, List.of(commands));
  }

  static Finding skipped(String text, String... commands) {
    return new Finding(Level.SKIP, text, List.of(commands));
  }

  /** Passes, with the given text, only if no permission is lacked. */
  static Finding ofLacked(List<String> lacked, String resource, String passed, String grant) {
    return lacked.isEmpty()
        ? ok(passed)
        : failed(
            "IAM does not grant " + String.join(", ", lacked) + " on " + resource + ".", grant);
  }
}
