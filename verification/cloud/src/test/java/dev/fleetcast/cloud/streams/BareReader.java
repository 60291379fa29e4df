package dev.fleetcast.cloud.streams;

import com.google.cloud.bigquery.storage.v1.ArrowSerializationOptions;
import com.google.cloud.bigquery.storage.v1.BigQueryReadClient;
import com.google.cloud.bigquery.storage.v1.DataFormat;
import com.google.cloud.bigquery.storage.v1.ReadRowsRequest;
import com.google.cloud.bigquery.storage.v1.ReadRowsResponse;
import com.google.cloud.bigquery.storage.v1.ReadSession;
import com.google.protobuf.ByteString;
import dev.fleetcast.cloud.TestCloud;
import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.engine.Workers;
import java.io.IOException;
import java.nio.channels.Channels;
import org.apache.arrow.compression.CommonsCompressionFactory;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorLoader;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ReadChannel;
import org.apache.arrow.vector.ipc.message.MessageSerializer;

/** The yardstick: Google's client decodes the streams into Arrow vectors, and looks at no value. */
final class BareReader {
  private BareReader() {}

  static ReadSession openSession(BigQueryReadClient client) {
    String project = "projects/" + CloudDouble.PROJECT;
    ReadSession.Builder wanted =
        ReadSession.newBuilder()
            .setTable(project + "/datasets/" + TestCloud.SOURCE.replace(".", "/tables/"))
            .setDataFormat(DataFormat.ARROW);
    wanted
        .getReadOptionsBuilder()
        .getArrowSerializationOptionsBuilder()
        .setBufferCompression(ArrowSerializationOptions.CompressionCodec.ZSTD);
    return client.createReadSession(project, wanted.build(), 0);
  }

  /** Returns the number of rows. */
  static long drain(BigQueryReadClient client, int threads) {
    ReadSession session = openSession(client);
    try (Workers<Long> workers = new Workers<>(threads)) {
      session
          .getStreamsList()
          .forEach(stream -> workers.submit(() -> drain(client, session, stream.getName())));
      return session.getStreamsList().stream().mapToLong(stream -> workers.next()).sum();
    }
  }

  private static long drain(BigQueryReadClient client, ReadSession session, String stream)
      throws IOException {
    var schema =
        MessageSerializer.deserializeSchema(open(session.getArrowSchema().getSerializedSchema()));
    long rows = 0;
    try (BufferAllocator memory = new RootAllocator();
        VectorSchemaRoot vectors = VectorSchemaRoot.create(schema, memory)) {
      VectorLoader loader = new VectorLoader(vectors, CommonsCompressionFactory.INSTANCE);
      for (ReadRowsResponse response :
          client
              .readRowsCallable()
              .call(ReadRowsRequest.newBuilder().setReadStream(stream).build())) {
        try (var batch =
            MessageSerializer.deserializeRecordBatch(
                open(response.getArrowRecordBatch().getSerializedRecordBatch()), memory)) {
          loader.load(batch);
        }
        rows += vectors.getRowCount();
      }
    }
    return rows;
  }

  private static ReadChannel open(ByteString message) {
    return new ReadChannel(Channels.newChannel(message.newInput()));
  }
}
