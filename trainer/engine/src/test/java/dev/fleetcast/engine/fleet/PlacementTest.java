package dev.fleetcast.engine.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.shard.Rank;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PlacementTest {
  private static final String POOLS =
      "{\"workerpool1\": [\"b:1\", \"c:1\", \"d:1\"], \"workerpool0\": [\"a:1\"], \"workerpool2\": []}";

  private static Rank rank(Map<String, String> environment) {
    return new Placement(environment).rank(null, null, 5);
  }

  private static Map<String, String> cluster(String pools, String type, Object index) {
    return Map.of(
        "CLUSTER_SPEC",
        "{\"cluster\": "
            + pools
            + ", \"task\": {\"type\": \""
            + type
            + "\", \"index\": "
            + index
            + "}}");
  }

  @Test
  void readsEachRuntime() {
    assertThat(rank(Map.of())).isEqualTo(Rank.ONLY);
    assertThat(rank(cluster(POOLS, "workerpool0", 0))).isEqualTo(new Rank(0, 4));
    assertThat(rank(cluster(POOLS, "workerpool1", 2))).isEqualTo(new Rank(3, 4));
    assertThat(rank(cluster("{\"worker\": [\"b\"], \"chief\": [\"a\"]}", "worker", 0)))
        .isEqualTo(new Rank(1, 2));
    assertThat(rank(Map.of("JOB_COMPLETION_INDEX", "2"))).isEqualTo(new Rank(2, 5));
    assertThat(rank(Map.of("JOB_COMPLETION_INDEX", "2", "JOB_COMPLETION_COUNT", "3")))
        .isEqualTo(new Rank(2, 3));
    assertThat(rank(Map.of("CLOUD_RUN_TASK_INDEX", "1", "CLOUD_RUN_TASK_COUNT", "2")))
        .isEqualTo(new Rank(1, 2));
    assertThat(rank(Map.of("BATCH_TASK_INDEX", "0", "BATCH_TASK_COUNT", "9")))
        .isEqualTo(new Rank(0, 9));
  }

  @Test
  void prefersFlags() {
    assertThat(new Placement(Map.of("CLUSTER_SPEC", "junk")).rank(1, 2, 1))
        .isEqualTo(new Rank(1, 2));
    assertThat(new Placement(Map.of("JOB_COMPLETION_INDEX", "6")).rank(null, 7, 1))
        .isEqualTo(new Rank(6, 7));
    assertThatThrownBy(() -> new Placement(Map.of()).rank(1, null, 1))
        .hasMessageContaining("--world-size");
    assertThatThrownBy(() -> new Placement(Map.of()).rank(2, 2, 1))
        .hasMessageContaining("Rank 2 of world size 2");
  }

  @Test
  void neverTakesAMalformedValueForRankZeroOfOne() {
    for (Map<String, String> environment :
        List.of(
            Map.of("CLUSTER_SPEC", ""),
            Map.of("CLUSTER_SPEC", "{"),
            Map.of("CLUSTER_SPEC", "{}"),
            cluster(POOLS, "workerpool1", 3),
            cluster(POOLS, "workerpool3", 0),
            cluster(POOLS, "workerpool1", "\"x\""),
            cluster("{\"pool\": [\"a\"]}", "pool", 0),
            Map.of("JOB_COMPLETION_INDEX", "-1"),
            Map.of("JOB_COMPLETION_INDEX", "5"),
            Map.of("CLOUD_RUN_TASK_INDEX", "0"),
            Map.of("BATCH_TASK_INDEX", "0", "BATCH_TASK_COUNT", "two"))) {
      assertThatThrownBy(() -> rank(environment), "%s", environment)
          .isInstanceOf(InputException.class)
          .hasMessageContaining("--world-size");
    }
  }
}
