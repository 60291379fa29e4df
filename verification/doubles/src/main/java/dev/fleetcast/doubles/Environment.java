package dev.fleetcast.doubles;

/** What all three services share. */
record Environment(
    CloudClock clock, Faults faults, Quotas quotas, Permissions permissions, RequestLog log) {
  static Environment create() {
    var clock = new CloudClock();
    return new Environment(
        clock, new Faults(), new Quotas(clock), new Permissions(), new RequestLog());
  }
}
