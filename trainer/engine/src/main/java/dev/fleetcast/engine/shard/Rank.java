package dev.fleetcast.engine.shard;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.util.List;

/** One worker's place among {@code worldSize} workers. */
public record Rank(int index, int worldSize) {
  public static final Rank ONLY = new Rank(0, 1);

  public Rank {
    if (index < 0 || index >= worldSize) {
      throw new InputException(
          Text.format(
              "Rank %d of world size %d does not exist. Give --world-size 1 or more, and --rank"
                  + " from 0 to one less than that.",
              index, worldSize));
    }
  }

  /** This rank's contiguous run of chunks, which may be empty. */
  public List<Chunk> share(List<Chunk> chunks) {
    return chunks.subList(boundary(index, chunks.size()), boundary(index + 1, chunks.size()));
  }

  /** Rounds up, so that the lowest ranks are the busy ones when there are few chunks. */
  private int boundary(int rank, int chunks) {
    return (int) (((long) rank * chunks + worldSize - 1) / worldSize);
  }
}
