package dev.fleetcast.doubles;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.cloud.storage.Blob;
import com.google.cloud.storage.BlobInfo;
import com.google.cloud.storage.Storage;
import com.google.cloud.storage.StorageException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StorageTest extends DoubleFixture {
  private static BlobInfo object(String name) {
    return BlobInfo.newBuilder("b", name).build();
  }

  @Test
  void aLostReplyMakesTheRetryFailItsPrecondition() {
    cloud.faults().next(1, Call.OBJECT_UPLOAD, Fault.LOST_REPLY);
    assertThatThrownBy(
            () ->
                storage.create(
                    object("a/b +é"), new byte[] {1, -1}, Storage.BlobTargetOption.doesNotExist()))
        .isInstanceOfSatisfying(
            StorageException.class, e -> assertThat(e.getCode()).isEqualTo(412));
    assertThat(storage.readAllBytes("b", "a/b +é")).containsExactly(1, -1);
  }

  @Test
  void resumableUploadsSurviveFaultsAndReadInRanges() throws Exception {
    byte[] content = new byte[700_000];
    new Random(1).nextBytes(content);
    try (var writer = storage.writer(object("big"), Storage.BlobWriteOption.doesNotExist())) {
      cloud
          .faults()
          .next(1, Call.OBJECT_UPLOAD, Fault.LOST_REPLY)
          .next(1, Call.OBJECT_UPLOAD, Fault.HTTP_503);
      writer.setChunkSize(256 * 1024);
      writer.write(ByteBuffer.wrap(content));
    }
    try (var reader = storage.reader("b", "big")) {
      reader.seek(300_000);
      assertThat(Channels.newInputStream(reader).readAllBytes())
          .isEqualTo(Arrays.copyOfRange(content, 300_000, content.length));
    }
  }

  @Test
  void listsInPagesAndLimitsWrites() {
    cloud.limit(Limit.OBJECT_WRITES_PER_SECOND, 1);
    List.of("r/a", "r/b/1", "r/b/2", "r/c", "s")
        .forEach(name -> storage.create(object(name), new byte[0]));
    assertThatThrownBy(() -> storage.create(object("s"), new byte[0]))
        .hasMessageContaining("rate limit");
    cloud.clock().advance(Duration.ofSeconds(1));
    storage.delete("b", "r/c");
    assertThat(
            storage
                .list(
                    "b",
                    Storage.BlobListOption.prefix("r/"),
                    Storage.BlobListOption.currentDirectory(),
                    Storage.BlobListOption.pageSize(1))
                .iterateAll())
        .extracting(Blob::getName)
        .containsExactly("r/a", "r/b/");
  }
}
