package dev.fleetcast.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.bigquery.BucketStore;
import dev.fleetcast.doubles.Call;
import dev.fleetcast.doubles.Fault;
import dev.fleetcast.doubles.Limit;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.contract.RunStoreContract;
import dev.fleetcast.engine.store.RunStore;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BucketStoreTest extends RunStoreContract {
  private static final byte[] FIRST = "first".getBytes(UTF_8);
  private static final byte[] SECOND = "second".getBytes(UTF_8);

  @RegisterExtension final TestCloud cloud = new TestCloud();

  @Override
  protected RunStore store() {
    return cloud.store();
  }

  private RunStore at(String location) {
    return new BucketStore(cloud.clients(cloud.config().cloud()), location);
  }

  @Test
  void knowsTheWinnerAfterALostReply() {
    cloud.services.faults().next(4, Call.OBJECT_UPLOAD, Fault.LOST_REPLY);
    assertThat(store().createIfAbsent("key", FIRST)).isEqualTo(FIRST);
    cloud.services.faults().next(2, Call.OBJECT_UPLOAD, Fault.LOST_REPLY);
    assertThat(store().createIfAbsent("key", SECOND)).isEqualTo(FIRST);
  }

  @Test
  void outlastsPassingFaultsAndPages() {
    cloud.services.limit(Limit.ITEMS_PER_PAGE, 1);
    cloud
        .services
        .faults()
        .next(2, Call.OBJECT_UPLOAD, Fault.HTTP_429)
        .next(2, Call.OBJECT_GET, Fault.HTTP_503)
        .next(2, Call.OBJECT_LIST, Fault.HTTP_500);
    store().put("beats/0", FIRST);
    store().put("beats/1", SECOND);
    assertThat(store().read("beats/1")).contains(SECOND);
    assertThat(store().list("beats/")).containsExactly("beats/0", "beats/1");
  }

  @ParameterizedTest
  @CsvSource({
    "gs://runs, gs://runs, key",
    "gs://runs/, gs://runs, key",
    "gs://runs/a b/c/, gs://runs/a b/c, a b/c/key"
  })
  void keepsObjectsUnderItsPrefix(String given, String location, String object) {
    at(given).put("key", FIRST);
    assertThat(at(given).location()).isEqualTo(location);
    assertThat(cloud.services.objectNames(TestCloud.BUCKET)).containsExactly(object);
  }

  @Test
  void namesWhatIsWrongWithTheBucket() {
    assertThatThrownBy(() -> at("gs://runs/*")).isInstanceOf(InputException.class);
    assertThatThrownBy(() -> at("gs://absent").createIfAbsent("key", FIRST))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("gs://absent", "does not exist");
    cloud.services.deny("storage.objects.get", "gs://runs");
    assertThatThrownBy(() -> store().read("key"))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("gs://runs", "roles/storage.objectUser");
  }
}
