package dev.fleetcast.engine.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.fleetcast.engine.RunException;
import dev.fleetcast.engine.calendar.Span;
import dev.fleetcast.engine.contract.MemorySource;
import dev.fleetcast.engine.source.IdRange;
import dev.fleetcast.engine.source.SeriesExtent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShardBufferTest {
  private static List<SeriesExtent> extents(List<String> ids) {
    Map<String, Long> rows = new TreeMap<>(IdRange.ORDER);
    ids.forEach(id -> rows.merge(id, 1L, Long::sum));
    return rows.entrySet().stream()
        .map(id -> new SeriesExtent(id.getKey(), id.getValue(), new Span(0, 0, 1), null, false))
        .toList();
  }

  /** Row i has time i and value -i. */
  private static void feed(ShardBuffer shard, List<String> ids) {
    for (int from = 0; from < ids.size(); from += 5_000) {
      int start = from;
      shard.accept(
          MemorySource.batch(
              ids.subList(from, Math.min(ids.size(), from + 5_000)),
              row -> start + row,
              row -> -start - row));
    }
  }

  @Property(seed = "1", tries = 12)
  void regroupsShuffledRowsWithinAnyBudget(
      @ForAll long seed, @ForAll @IntRange(max = 400_000) int budget) {
    Random random = new Random(seed);
    List<String> ids = random.ints(40_000, 0, 3_000).mapToObj(id -> "sku" + id).toList();
    List<Chunk> chunks = ChunkPlanner.plan(extents(ids), 1);
    List<Chunk> wanted = chunks.stream().filter(chunk -> chunk.index() != 1).toList();
    List<ChunkBuffer> complete = new ArrayList<>();
    try (ShardBuffer shard = new ShardBuffer(wanted, 1, budget, complete::add)) {
      feed(shard, ids);
      shard.requireComplete();
      assertThat(complete)
          .extracting(ChunkBuffer::chunk)
          .containsExactlyInAnyOrderElementsOf(wanted);
      for (ChunkBuffer buffer : complete) {
        List<SeriesRows> series = buffer.drain();
        assertThat(series)
            .extracting(SeriesRows::id)
            .isSortedAccordingTo(IdRange.ORDER)
            .hasSize(buffer.chunk().series());
        assertThat(
                series.stream()
                    .flatMapToLong(rows -> IntStream.range(0, rows.size()).mapToLong(rows::time))
                    .distinct()
                    .count())
            .isEqualTo(buffer.chunk().rows());
        assertThat(series)
            .allMatch(
                rows ->
                    IntStream.range(0, rows.size())
                        .allMatch(
                            row ->
                                ids.get((int) rows.time(row)).equals(rows.id())
                                    && rows.value(0, row) == -rows.time(row)));
      }
    }
  }

  @ParameterizedTest
  @CsvSource({"a c, read 2", "a a c c, read more", "a c c b, read more", "a b c, read more"})
  void failsAChunkWhoseRowsDifferFromTheManifests(String arriving, String message) {
    try (ShardBuffer shard =
        new ShardBuffer(
            ChunkPlanner.plan(extents(List.of("a", "c", "c")), 1), 1, 1 << 20, buffer -> {})) {
      assertThatThrownBy(
              () -> {
                feed(shard, List.of(arriving.split(" ")));
                shard.requireComplete();
              })
          .isInstanceOf(RunException.class)
          .hasMessageContainingAll("had 3 rows", message);
    }
  }

  @Property(seed = "1", tries = 30)
  void plansEvenChunksThatRanksShareExactly(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 200) int worldSize) {
    Random random = new Random(seed);
    List<SeriesExtent> series =
        IntStream.range(10_000, 13_000)
            .mapToObj(
                id ->
                    new SeriesExtent(
                        "s" + id, 1 + random.nextInt(500), new Span(0, 0, 1), null, false))
            .toList();
    List<Chunk> chunks = ChunkPlanner.plan(series, 0);
    long rows = series.stream().mapToLong(SeriesExtent::rows).sum();
    assertThat(chunks.stream().mapToLong(Chunk::rows).sum()).isEqualTo(rows);
    assertThat(chunks)
        .allSatisfy(
            chunk -> assertThat(chunk.rows()).isCloseTo(rows / chunks.size(), within(2_000L)));
    assertThat(
            IntStream.range(0, worldSize)
                .boxed()
                .flatMap(rank -> new Rank(rank, worldSize).share(chunks).stream()))
        .isEqualTo(chunks);
  }
}
