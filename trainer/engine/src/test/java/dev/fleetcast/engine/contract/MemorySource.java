package dev.fleetcast.engine.contract;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.calendar.Timeline;
import dev.fleetcast.engine.calendar.Times;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.source.PanelSource;
import dev.fleetcast.engine.source.RowBatch;
import dev.fleetcast.engine.source.SeriesExtent;
import dev.fleetcast.engine.source.Snapshot;
import dev.fleetcast.engine.source.SourceFacts;
import dev.fleetcast.engine.source.Window;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;
import org.apache.arrow.vector.VarCharVector;
import org.jspecify.annotations.Nullable;

/** Complete daily series from 2024-01-01, for tests of what comes after the source. */
public final class MemorySource implements PanelSource {
  private static final long START = Times.of(LocalDate.of(2024, 1, 1));

  private final NavigableMap<String, double[]> series = new TreeMap<>(IdRange.ORDER);

  /** Each addition is a newer snapshot. */
  public MemorySource add(String id, int days, IntToDoubleFunction value) {
    series.put(id, IntStream.range(0, days).mapToDouble(value).toArray());
    return this;
  }

  @Override
  public SourceFacts describe() {
    return new SourceFacts("memory", null, null, false, true, false);
  }

  @Override
  public PanelScan preview(@Nullable Integer seriesLimit) {
    return scan(pin(), seriesLimit);
  }

  @Override
  public Snapshot pin() {
    return new Snapshot("v" + series.size(), series.size(), "tester", null);
  }

  @Override
  public void verify(Snapshot snapshot) {}

  @Override
  public void release(Snapshot snapshot) {}

  @Override
  public PanelScan scan(Snapshot snapshot, @Nullable Integer seriesLimit) {
    List<SeriesExtent> extents = new ArrayList<>();
    series.forEach(
        (id, values) -> {
          Span span = new Span(START, time(values.length - 1), values.length);
          extents.add(new SeriesExtent(id, values.length, span, span, false));
        });
    int days = series.values().stream().mapToInt(values -> values.length).max().orElseThrow();
    long[] rows =
        IntStream.range(0, days)
            .mapToLong(
                day -> series.values().stream().filter(values -> day < values.length).count())
            .toArray();
    return new PanelScan(
        extents,
        new Timeline(IntStream.range(0, days).mapToLong(MemorySource::time).toArray(), rows),
        series.size());
  }

  @Override
  public void read(Snapshot snapshot, IdRange ids, Consumer<RowBatch> rows) {
    series
        .subMap(ids.first(), true, ids.last(), true)
        .forEach(
            (id, values) ->
                rows.accept(
                    batch(
                        Collections.nCopies(values.length, id),
                        MemorySource::time,
                        day -> values[day])));
  }

  @Override
  public void readSeries(Snapshot snapshot, List<String> ids, Consumer<RowBatch> rows) {
    ids.forEach(id -> read(snapshot, new IdRange(id, id), rows));
  }

  /** Every row has a target. */
  @Override
  public void readAhead(@Nullable Snapshot snapshot, Window window, Consumer<RowBatch> rows) {}

  /** One row for each of the ids. */
  public static RowBatch batch(
      List<String> ids, IntToLongFunction time, IntToDoubleFunction value) {
    try (BufferAllocator allocator = new RootAllocator();
        VarCharVector idColumn = new VarCharVector("id", allocator);
        BigIntVector times = new BigIntVector("t", allocator);
        Float8Vector values = new Float8Vector("y", allocator)) {
      for (int row = 0; row < ids.size(); row++) {
        idColumn.setSafe(row, ids.get(row).getBytes(UTF_8));
        times.setSafe(row, time.applyAsLong(row));
        values.setSafe(row, value.applyAsDouble(row));
      }
      List.of(idColumn, times, values).forEach(column -> column.setValueCount(ids.size()));
      RowBatch batch = new RowBatch(1);
      batch.load(idColumn, times, List.of(values));
      return batch;
    }
  }

  private static long time(int day) {
    return START + day * Times.DAY;
  }
}
