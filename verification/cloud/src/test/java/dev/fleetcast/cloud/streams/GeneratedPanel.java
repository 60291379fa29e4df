package dev.fleetcast.cloud.streams;

import dev.fleetcast.cloud.Panels;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.Clients;
import dev.fleetcast.doubles.Limit;
import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.calendar.Timeline;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.SeriesExtent;
import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Daily series that are too many to hold as objects, or for the double's SQL to scan. */
record GeneratedPanel(int series, int days) {
  /** About what BigQuery sends in a response. */
  private static final int ROWS_PER_BATCH = 16_384;

  private static final int STREAMS = 16;

  int rows() {
    return Math.multiplyExact(series, days);
  }

  private static String id(int number) {
    return "store-" + number % 100 + "/item-" + number / 100;
  }

  /** Targets have two decimals, like prices. The rows are served fully shuffled. */
  void createSource(TestCloud cloud) throws IOException {
    List<String> ids = IntStream.range(0, series).mapToObj(GeneratedPanel::id).toList();
    cloud.services.limit(Limit.ROWS_PER_BATCH, ROWS_PER_BATCH);
    cloud.services.limit(Limit.STREAMS_PER_SESSION, STREAMS);
    cloud.services.createBenchmarkTable(
        TableSpec.table(TestCloud.SOURCE, TestCloud.COLUMNS),
        rows(),
        row ->
            List.of(
                ids.get(row / days),
                Panels.START.plusDays(row % days),
                new SplittableRandom(row).nextInt(100_000) / 100.0));
    // The first session shuffles and serialises, which may take longer than the product waits.
    try (var client = Clients.read(cloud.services.readEndpoint())) {
      BareReader.openSession(client);
    }
    cloud.services.log().clear();
  }

  /** What a scan of the table would find. */
  PanelScan scan() {
    long first = Panels.START.toEpochDay() * Times.DAY;
    long[] times = LongStream.range(0, days).map(day -> first + day * Times.DAY).toArray();
    Span span = new Span(first, times[days - 1], days);
    return new PanelScan(
        IntStream.range(0, series)
            .mapToObj(GeneratedPanel::id)
            .sorted(IdRange.ORDER)
            .map(id -> new SeriesExtent(id, days, span, span, false))
            .toList(),
        new Timeline(times, LongStream.generate(() -> series).limit(days).toArray()),
        0);
  }
}
