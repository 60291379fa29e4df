package dev.fleetcast.doubles;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** What all the services share. */
public record Environment(
    CloudClock clock, Faults faults, Quotas quotas, Permissions permissions, RequestLog log) {
  /** For a server, whose threads must not keep a test's JVM alive. */
  public static ExecutorService daemonThreads(String name) {
    return Executors.newCachedThreadPool(
        new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build());
  }

  static Environment create() {
    var clock = new CloudClock();
    return new Environment(
        clock, new Faults(), new Quotas(clock), new Permissions(), new RequestLog());
  }
}
