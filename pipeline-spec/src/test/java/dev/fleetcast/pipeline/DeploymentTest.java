package dev.fleetcast.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.config.ConfigSource;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeploymentTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      data.source_table=/data/sales.csv | is a file, which a job in the cloud cannot read
      cloud.image=null cloud.bucket=null | needs cloud.bucket, cloud.image.
      cloud.region=EU | Set cloud.vertex_region
      cloud.kms_key=projects/p/locations/eu/keyRings/r/cryptoKeys/k | needs a key in that region
      compute.machine_type=g2-standard-8 | comes with GPUs
      compute.use_gpu=true compute.machine_type=n2-standard-8 | cannot take 1 T4. Use n1-standard-8
      compute.use_gpu=true compute.machine_type=n1-standard-64 | cannot take 1 T4
      compute.use_gpu=true compute.accelerator_count=8 | Choose from [1, 2, 4]
      compute.use_gpu=true compute.gpu_type=L4 compute.machine_type=g2-standard-24 | cannot take 1 L4
      compute.use_gpu=true compute.gpu_type=A100 compute.machine_type=a2-ultragpu-1g | Use a2-highgpu-1g
      """)
  void refusesWhatWouldFailInTheCloud(String assignments, String message) {
    assertThatThrownBy(() -> Deployments.with(assignments.split(" ")))
        .isInstanceOf(InputException.class)
        .hasMessageContaining(message);
  }

  @Test
  void runsJobsInARegionOfAMultiRegion() {
    assertThat(
            Deployments.with("cloud.region=EU", "cloud.vertex_region=europe-west4")
                .place()
                .parent())
        .isEqualTo("projects/shop/locations/europe-west4");
  }

  @Test
  void carriesAnyConfigAsInertText() {
    Deployment deployment =
        Deployments.with(
            "run_name=ventes \"été\" \\$(HOME) {{$.pipeline_job_uuid}}",
            "models=[\"theta\",\"autoets\"]",
            "model_params.autoets.allow_damped=false",
            "cloud.labels.team=demand");
    String json = deployment.configFlags().get(0).substring("--config-json=".length());
    assertThat(json).doesNotContain("$", "{{").matches("\\p{ASCII}+");
    assertThat(ConfigSource.parse(json).resolve()).isEqualTo(deployment.config());
  }

  @Test
  void keepsDifferentNamesApartInLabels() {
    List<String> names =
        List.of("sales", "Sales", "sales!", "", "売上", "在庫", "s".repeat(64), "s".repeat(65));
    assertThat(names.stream().map(Labels::safe))
        .doesNotHaveDuplicates()
        .allMatch(label -> label.matches("[a-z0-9][a-z0-9_-]{0,62}"));
    assertThat(Labels.safe("weekly_sales-2")).isEqualTo("weekly_sales-2");
  }
}
