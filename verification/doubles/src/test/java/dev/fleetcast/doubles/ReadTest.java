package dev.fleetcast.doubles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions.CompressionCodec;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.cloud.bigquery.storage.v1.ReadStream;
import com.google.protobuf.ByteString;
import com.google.protobuf.util.Timestamps;
import java.io.IOException;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ReadTest extends DoubleFixture {
  private BigQueryReadClient client;

  @BeforeEach
  void connect() throws IOException {
    client = Clients.read(cloud.readEndpoint());
  }

  @AfterEach
  void disconnect() {
    client.close();
  }

  private ReadSession open(
      String table, String restriction, CompressionCodec codec, String... fields) {
    var session =
        ReadSession.newBuilder()
            .setTable("projects/test-project/datasets/d/tables/" + table)
            .setDataFormat(DataFormat.ARROW);
    session
        .getReadOptionsBuilder()
        .setRowRestriction(restriction)
        .addAllSelectedFields(List.of(fields))
        .getArrowSerializationOptionsBuilder()
        .setBufferCompression(codec);
    return client.createReadSession("projects/test-project", session.build(), 0);
  }

  private List<String> drain(ReadSession session) throws IOException {
    List<String> rows = new ArrayList<>();
    var schema =
        MessageSerializer.deserializeSchema(
            channel(session.getArrowSchema().getSerializedSchema()));
    try (var allocator = new RootAllocator();
        var root = VectorSchemaRoot.create(schema, allocator)) {
      for (ReadStream stream : session.getStreamsList()) {
        for (var response :
            client
                .readRowsCallable()
                .call(ReadRowsRequest.newBuilder().setReadStream(stream.getName()).build())) {
          try (var batch =
              MessageSerializer.deserializeRecordBatch(
                  channel(response.getArrowRecordBatch().getSerializedRecordBatch()), allocator)) {
            new VectorLoader(root, CommonsCompressionFactory.INSTANCE).load(batch);
          }
          root.contentToTSVString().lines().skip(1).forEach(rows::add);
        }
      }
    }
    return rows;
  }

  private static ReadChannel channel(ByteString bytes) {
    return new ReadChannel(Channels.newChannel(bytes.newInput()));
  }

  @Test
  void droppedStreamsResumeAndSessionsDealDifferently() throws Exception {
    cloud.limit(Limit.ROWS_PER_BATCH, 10);
    cloud.createTable(
        TableSpec.table("d.n", "n INT64, s STRING"),
        IntStream.range(0, 500).mapToObj(i -> List.of(i, "x")).toList());
    cloud
        .faults()
        .next(1, Call.READ_ROWS, Fault.UNAVAILABLE)
        .next(1, Call.READ_ROWS, Fault.RST_STREAM)
        .next(1, Call.READ_ROWS, Fault.RESOURCE_EXHAUSTED_WITH_RETRY_INFO);
    List<String> first = drain(open("n", "n >= 100", CompressionCodec.ZSTD, "s", "n"));
    assertThat(first).hasSize(400).doesNotHaveDuplicates().contains("100\tx");
    assertThat(cloud.log().reads().get(0).rowsServed()).isEqualTo(400);
    assertThat(drain(open("n", "n >= 100", CompressionCodec.LZ4_FRAME)))
        .isNotEqualTo(first)
        .containsExactlyInAnyOrderElementsOf(first);
  }

  @Test
  void everyTypeSurvivesSqlAndArrow() throws Exception {
    cloud.createTable(
        TableSpec.table(
            "d.types",
            "b BOOL, n NUMERIC(5, 2), g BIGNUMERIC, t DATETIME, z TIMESTAMP, j JSON, a ARRAY<INT64>, s STRUCT<x TIME>"),
        List.of(
            List.of(
                true,
                "-1.5",
                2,
                "2026-01-01 01:00",
                "1970-01-01 00:00:01",
                "{}",
                List.of(1, 2),
                List.of("01:00"))));
    assertThat(cloud.query("SELECT * EXCEPT (n) FROM d.types").values().get(0))
        .isSubsetOf(cloud.rows("d.types").values().get(0));
    assertThat(drain(open("types", "n < 0", CompressionCodec.ZSTD)))
        .singleElement()
        .asString()
        .startsWith("true\t-1.50\t2.0")
        .endsWith("2026-01-01T01:00\t1000000\t{}\t[1,2]\t{\"x\":3600000000}");
  }

  @Test
  void refusesWhatTheServiceRefuses() {
    cloud.createView("d.v", "SELECT 1 AS x");
    assertThatThrownBy(() -> open("v", "", CompressionCodec.ZSTD))
        .hasMessageContaining("non-table entities");
    assertThatThrownBy(() -> open("sales", "id > 1", CompressionCodec.ZSTD))
        .hasMessageContaining("No matching signature");
    assertThat(open("sales", "FALSE", CompressionCodec.ZSTD).getStreamsList()).isEmpty();
    ReadSession session = open("sales", "", CompressionCodec.ZSTD);
    cloud.clock().advance(Duration.ofHours(6));
    assertThatThrownBy(() -> drain(session)).hasMessageContaining("session expired");
  }

  @Test
  void benchmarkTablesServeEveryGeneratedRow() throws Exception {
    cloud.createBenchmarkTable(TableSpec.table("d.n", "n INT64"), 5_000, List::of);
    assertThat(drain(open("n", "", CompressionCodec.ZSTD))).hasSize(5_000).doesNotHaveDuplicates();
  }

  @Test
  void aSnapshotHidesLaterWrites() throws Exception {
    var session =
        ReadSession.newBuilder()
            .setTable("projects/test-project/datasets/d/tables/sales")
            .setDataFormat(DataFormat.ARROW);
    session
        .getTableModifiersBuilder()
        .setSnapshotTime(Timestamps.fromMillis(cloud.clock().millis()));
    cloud.replace("d.sales", List.of());
    ReadSession pinned = client.createReadSession("projects/test-project", session.build(), 1);
    assertThat(pinned.getStreamsList()).hasSize(1);
    assertThat(drain(pinned)).hasSize(3);
  }
}
