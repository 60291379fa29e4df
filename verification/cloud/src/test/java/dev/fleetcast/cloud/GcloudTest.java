package dev.fleetcast.cloud;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.CustomJobSpec;
import com.google.cloud.aiplatform.v1.JobState;
import com.google.protobuf.util.JsonFormat;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** The real gcloud against the double. verification/pipelines/run installs it and starts these. */
@EnabledIfSystemProperty(named = GcloudTest.FOLDER, matches = ".+")
class GcloudTest extends VertexFixture {
  static final String FOLDER = "fleetcast.gcloud.folder";

  private static final List<List<Object>> ROWS = Panels.daily(30, 1_000);

  @Test
  void runsOurSpecWithTheCommandThatWePrint() throws IOException, InterruptedException {
    vertex.cloud.createSource(ROWS);
    String key = "projects/test-project/locations/us-central1/keyRings/ring/cryptoKeys/key";
    vertex.configure(
        "compute.workers=3",
        "compute.spot=true",
        "compute.timeout_minutes=60",
        "cloud.labels.team=demand",
        "cloud.kms_key=" + key,
        "cloud.service_account=runs@test-project.iam.gserviceaccount.com",
        "cloud.network=projects/12/global/networks/vpc");
    Path spec = folder.resolve("job.json");
    String hint = vertex.succeed("job-spec", "--runtime=vertex", "--output=" + spec).err();

    shell(StringUtils.substringAfter(hint, "Start it with: "));

    CustomJob job =
        vertex.service.awaitCustomJob(vertex.trainingJobs().get(0).getName(), TestVertex.LIMIT);
    assertThat(job.getState()).as(vertex.containers::logs).isEqualTo(JobState.JOB_STATE_SUCCEEDED);
    CustomJobSpec.Builder written = CustomJobSpec.newBuilder();
    JsonFormat.parser().merge(Files.readString(spec), written);
    assertThat(job.getJobSpec()).isEqualTo(written.build());
    assertThat(job.getLabelsMap())
        .containsEntry("team", "demand")
        .containsEntry("fleetcast", "true");
    assertThat(job.getEncryptionSpec().getKmsKeyName()).isEqualTo(key);
    assertThat(vertex.forecasts()).hasSize(90).isEqualTo(vertex.forecastsOfFile(ROWS));
  }

  @Test
  void passesTheLiveCheckWithoutTouchingTheServedForecasts()
      throws IOException, InterruptedException {
    // The double is slow to limit the series of a large table, so the horizon makes the work.
    vertex.cloud.createSource(Panels.daily(10, 40));
    vertex.configure("data.horizon=2000", "backtest.enabled=false");
    assertThat(shell("../live-check '" + vertex.config + "'")).contains("The live check passed");
    assertThat(vertex.forecasts()).isEmpty();
  }

  private String shell(String line) throws IOException, InterruptedException {
    ProcessBuilder shell = new ProcessBuilder("sh", "-c", line).redirectErrorStream(true);
    Map<String, String> environment = shell.environment();
    environment.merge(
        "PATH", System.getProperty(FOLDER), (path, gcloud) -> gcloud + File.pathSeparator + path);
    environment.put("CLOUDSDK_CONFIG", folder.resolve("gcloud").toString());
    environment.put(
        "CLOUDSDK_API_ENDPOINT_OVERRIDES_AIPLATFORM", vertex.service.restEndpoint() + "/");
    environment.put("CLOUDSDK_AUTH_DISABLE_CREDENTIALS", "true");
    environment.put("CLOUDSDK_CORE_CHECK_GCE_METADATA", "false");
    environment.put("CLOUDSDK_COMPONENT_MANAGER_DISABLE_UPDATE_CHECK", "true");
    environment.put("CLOUDSDK_CORE_DISABLE_USAGE_REPORTING", "true");
    environment.put("CLOUDSDK_CORE_DISABLE_PROMPTS", "true");
    Process process = shell.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(() -> output + vertex.containers.logs()).isZero();
    return output;
  }
}
