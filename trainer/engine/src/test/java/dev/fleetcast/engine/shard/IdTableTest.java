package dev.fleetcast.engine.shard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.engine.Workers;
import dev.fleetcast.engine.contract.MemorySource;
import dev.fleetcast.engine.source.RowBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IdTableTest {
  private final List<String> seen = new ArrayList<>();
  private final IdTable table =
      new IdTable(
          id -> {
            seen.add(id);
            return seen.size() - 1;
          });

  private static RowBatch batch(List<String> ids) {
    return MemorySource.batch(ids, row -> 0, row -> 0);
  }

  private void assertTellsApart(List<String> ids) {
    for (int pass = 0; pass < 2; pass++) {
      assertThat(Arrays.stream(table.valuesOf(batch(ids))).mapToObj(value -> seen.get((int) value)))
          .isEqualTo(ids);
    }
    assertThat(seen).doesNotHaveDuplicates();
  }

  @Test
  void tellsApartIdsOfEveryLengthThatDifferInOneByte() {
    List<String> ids = new ArrayList<>();
    for (int length = 0; length < 50; length++) {
      ids.add("\0".repeat(length));
      for (int at = 0; at < length; at++) {
        ids.add("\0".repeat(at) + "é" + "\0".repeat(length - at - 1));
      }
    }
    assertTellsApart(ids);
    Collections.reverse(ids);
    assertTellsApart(ids);
  }

  /** The ids differ in one word only: each of the first three in turn, then a later one. */
  @ParameterizedTest
  @ValueSource(ints = {0, 8, 16, 32})
  void tellsApartIdsWithOneHash(int sharedPrefix) {
    List<String> ids =
        new Random(1)
            .ints(300_000)
            .distinct()
            .mapToObj(n -> "x".repeat(sharedPrefix) + HexFormat.of().toHexDigits(n))
            .toList();
    RowBatch batch = batch(ids);
    Map<Integer, String> byHash = new HashMap<>();
    List<String> colliding = new ArrayList<>();
    for (int row = 0; row < ids.size(); row++) {
      String twin = byHash.put(IdTable.hash(batch, row), ids.get(row));
      if (twin != null) {
        colliding.addAll(List.of(twin, ids.get(row)));
      }
    }
    assertThat(colliding).hasSizeBetween(2, 100);
    assertTellsApart(colliding);
  }

  @Test
  void givesThreadsOneValueForAnId() {
    List<String> ids = IntStream.range(0, 50_000).mapToObj(id -> "sku" + id).toList();
    int batches = 200;
    try (Workers<Boolean> threads = new Workers<>(4)) {
      for (int seed = 0; seed < batches; seed++) {
        List<String> some = new Random(seed).ints(1_000, 0, ids.size()).mapToObj(ids::get).toList();
        threads.submit(() -> table.valuesOf(batch(some)).length == some.size());
      }
      assertThat(Stream.generate(threads::next).limit(batches)).containsOnly(true);
    }
    assertTellsApart(ids);
  }
}
