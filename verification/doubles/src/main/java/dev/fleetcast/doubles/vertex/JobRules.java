package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.cloud.aiplatform.v1.CustomJob;
import com.google.cloud.aiplatform.v1.CustomJobSpec;
import com.google.cloud.aiplatform.v1.EncryptionSpec;
import com.google.cloud.aiplatform.v1.EnvVar;
import com.google.cloud.aiplatform.v1.MachineSpec;
import com.google.cloud.aiplatform.v1.WorkerPoolSpec;
import dev.fleetcast.doubles.ServiceError;
import dev.fleetcast.doubles.TableRules;
import java.util.Map;

/** What Vertex AI demands of a job before it accepts it. */
final class JobRules {
  private static final int MAX_POOLS = 4;
  private static final int MAX_VARIABLES = 100;
  private static final int MAX_LABELS = 64;
  private static final int MAX_DISPLAY_NAME = 128;
  private static final String TRAINING_MACHINES =
      String.join(
          "|",
          "e2-(standard-(4|8|16|32)|highmem-(2|4|8|16)|highcpu-(16|32))",
          "n1-((standard|highmem)-(4|8)|highmem-2|(standard|highmem|highcpu)-(16|32|64|96))",
          "n2-((standard|highmem)-(4|8)|highmem-2|(standard|highmem|highcpu)-(16|32|48|64|80))",
          "c2-standard-(4|8|16|30|60)",
          "m1-(ultramem-(40|80|160)|megamem-96)");

  /** Every allowed "machine accelerator count" that has an accelerator. */
  private static final String ACCELERATED_MACHINES =
      String.join(
          "|",
          "n1-\\S+ NVIDIA_TESLA_((T4|P4|P100|V100) [124]|V100 8)",
          "g2-standard-((4|8|12|16|32) NVIDIA_L4 1|24 NVIDIA_L4 2|48 NVIDIA_L4 4|96 NVIDIA_L4 8)",
          "a2-(highgpu|megagpu(?=-16))-(?<a100>1|2|4|8|16)g NVIDIA_TESLA_A100 \\k<a100>",
          "a2-ultragpu-(?<large>[1248])g NVIDIA_A100_80GB \\k<large>",
          "a3-highgpu-(?<h100>[1248])g NVIDIA_H100_80GB \\k<h100>");

  private JobRules() {}

  static void check(CustomJob job, Location location) {
    Protos.checkFields(job);
    CustomJobSpec spec = job.getJobSpec();
    checkDisplayName(job.getDisplayName());
    checkLabels(job.getLabelsMap());
    checkAccess(spec.getServiceAccount(), spec.getNetwork(), job.getEncryptionSpec(), location);
    require(spec.getWorkerPoolSpecsCount() <= MAX_POOLS, "A job has at most four worker pools.");
    require(
        spec.getWorkerPoolSpecs(0).getReplicaCount() == 1,
        "The first worker pool must have exactly one replica.");
    spec.getWorkerPoolSpecsList().stream()
        .filter(pool -> !pool.equals(WorkerPoolSpec.getDefaultInstance()))
        .forEach(JobRules::checkPool);
    if (spec.hasBaseOutputDirectory()) {
      checkFolder(spec.getBaseOutputDirectory().getOutputUriPrefix());
    }
    require(spec.getScheduling().getTimeout().getSeconds() >= 0, "The timeout is negative.");
  }

  static void checkDisplayName(String name) {
    require(
        name.codePointCount(0, name.length()) <= MAX_DISPLAY_NAME,
        "A display name has at most 128 characters: " + name);
  }

  static void checkLabels(Map<String, String> labels) {
    require(labels.size() <= MAX_LABELS, "A resource has at most 64 labels.");
    try {
      TableRules.checkLabels(labels);
    } catch (ServiceError e) {
      throw Refusal.invalid(String.valueOf(e.getMessage()));
    }
  }

  static void checkAccess(String account, String network, EncryptionSpec key, Location location) {
    require(
        account.matches("|[a-z0-9-]+@[a-z0-9.-]+\\.gserviceaccount\\.com"),
        "'" + account + "' is not a service account's e-mail address.");
    require(
        network.matches("|projects/\\d+/global/networks/[a-z][a-z0-9-]*"),
        "The network '" + network + "' must be projects/PROJECT_NUMBER/global/networks/NAME.");
    String keys =
        "|projects/[^/]+/locations/" + location.region() + "/keyRings/[^/]+/cryptoKeys/[^/]+";
    require(
        key.getKmsKeyName().matches(keys),
        "'" + key.getKmsKeyName() + "' is not a key in the job's region, " + location.region());
  }

  static void checkFolder(String uri) {
    require(
        uri.matches("gs://[a-z0-9][a-z0-9._-]*(/.*)?"),
        "'" + uri + "' is not a Cloud Storage folder.");
  }

  private static void checkPool(WorkerPoolSpec pool) {
    require(pool.getReplicaCount() >= 1, "A worker pool that is not empty needs a replica.");
    require(pool.hasContainerSpec(), "The double runs only worker pools with a container_spec.");
    require(
        pool.getContainerSpec().getEnvCount() <= MAX_VARIABLES,
        "A container has at most 100 environment variables.");
    for (EnvVar variable : pool.getContainerSpec().getEnvList()) {
      require(
          variable.getName().matches("[A-Za-z_]\\w*"),
          "'" + variable.getName() + "' is not a C identifier.");
    }
    MachineSpec machine = pool.getMachineSpec();
    String type = machine.getMachineType();
    require(
        type.matches(TRAINING_MACHINES + "|(g2|a2|a3)-.*"),
        "Machine type \"" + type + "\" is not supported.");
    boolean plain = machine.getAcceleratorTypeValue() == 0 && machine.getAcceleratorCount() == 0;
    String fitted = type + " " + machine.getAcceleratorType() + " " + machine.getAcceleratorCount();
    require(
        plain ? type.matches(TRAINING_MACHINES) : fitted.matches(ACCELERATED_MACHINES),
        "This machine type, accelerator and count do not go together: " + fitted);
  }
}
