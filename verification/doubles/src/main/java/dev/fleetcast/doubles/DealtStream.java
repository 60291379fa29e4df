package dev.fleetcast.doubles;

import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.common.collect.Lists;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** One stream's rows, in batches that are serialised when first sent. */
final class DealtStream {
  private final ArrowBatches arrow;
  private final List<List<Object>> rows;
  private final int batchRows;
  private final Map<Integer, ReadRowsResponse> serialised = new ConcurrentHashMap<>();

  private DealtStream(ArrowBatches arrow, List<List<Object>> rows, int batchRows) {
    this.arrow = arrow;
    this.rows = rows;
    this.batchRows = batchRows;
  }

  /** Shuffles rows and cuts them into uneven streams, at most {@code most}, one maybe empty. */
  static List<DealtStream> deal(
      Rows rows, ArrowBatches arrow, int most, Quotas quotas, Random random) {
    if (rows.size() == 0) {
      return List.of();
    }
    List<List<Object>> shuffled = shuffled(rows.values(), random);
    int picked = Math.min(most, quotas.get(Limit.STREAMS_PER_SESSION));
    int filled = picked <= 2 ? picked : picked - random.nextInt(2);
    int[] cuts =
        IntStream.concat(IntStream.of(0, rows.size()), random.ints(filled - 1L, 0, rows.size() + 1))
            .sorted()
            .toArray();
    int batchRows = quotas.get(Limit.ROWS_PER_BATCH);
    List<DealtStream> streams = new ArrayList<>();
    for (int i = 0; i < filled; i++) {
      streams.add(new DealtStream(arrow, shuffled.subList(cuts[i], cuts[i + 1]), batchRows));
    }
    if (filled < most) {
      streams.add(random.nextInt(filled + 1), new DealtStream(arrow, List.of(), batchRows));
    }
    return streams;
  }

  /** A view, so that generated rows are never all in memory. */
  private static List<List<Object>> shuffled(List<List<Object>> rows, Random random) {
    List<Integer> order = Ints.asList(IntStream.range(0, rows.size()).toArray());
    Collections.shuffle(order, random);
    return Lists.transform(order, rows::get);
  }

  int size() {
    return rows.size();
  }

  /** The rows from an offset to the end of its batch. */
  ReadRowsResponse batchAt(int offset) {
    int end = Math.min(rows.size(), (offset / batchRows + 1) * batchRows);
    return serialised.computeIfAbsent(offset, from -> arrow.serialise(rows.subList(from, end)));
  }

  void serialiseAll() {
    for (int offset = 0; offset < size(); offset += batchRows) {
      batchAt(offset);
    }
  }

  /** The start of the batch that lies halfway between an offset and the end. */
  int midwayFrom(int offset) {
    return Math.max(offset, (offset + size()) / 2 / batchRows * batchRows);
  }
}
