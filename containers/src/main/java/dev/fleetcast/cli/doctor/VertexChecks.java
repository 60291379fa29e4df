package dev.fleetcast.cli.doctor;

import dev.fleetcast.automl.Branches;
import dev.fleetcast.bigquery.GoogleCloud;
import dev.fleetcast.bigquery.Probes;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.pipeline.Deployment;
import dev.fleetcast.pipeline.vertex.Vertex;
import java.util.List;
import java.util.stream.Stream;

/** What a run on Vertex AI needs besides: the service, an account to run as, and the image. */
record VertexChecks(
    RunConfig config, GoogleCloud clients, Probes probes, Report report, Fixes fixes) {
  private static final List<String> JOB_PERMISSIONS =
      Stream.of(
              "customJobs.create",
              "customJobs.get",
              "customJobs.cancel",
              "pipelineJobs.create",
              "pipelineJobs.get",
              "pipelineJobs.cancel",
              "schedules.create",
              "schedules.update")
          .map(permission -> "aiplatform." + permission)
          .toList();

  private static final List<String> AUTOML_PERMISSIONS =
      Stream.of(
              "batchPredictionJobs.create",
              "batchPredictionJobs.cancel",
              "customJobs.create",
              "datasets.create",
              "datasets.delete",
              "hyperparameterTuningJobs.cancel",
              "models.delete",
              "pipelineJobs.create",
              "trainingPipelines.create",
              "trainingPipelines.cancel")
          .map(permission -> "aiplatform." + permission)
          .toList();

  void check() {
    List<String> grant = List.of(fixes.grantOnProject("roles/aiplatform.user"));
    checkCloudModels(grant);
    String image = config.cloud().image();
    if (image == null) {
      report.add("Vertex AI", Finding.skipped("cloud.image is not set."));
      return;
    }
    if (report.check("job settings", this::settings)) {
      report.check("Vertex AI", List.of("vertex"), this::service, grant);
    }
    report.check(
        "job permissions",
        List.of("resource_manager"),
        () ->
            permissions(
                JOB_PERMISSIONS,
                "May start and cancel jobs, pipelines and schedules.",
                grant.get(0)),
        grant);
    ImageName.parse(image)
        .ifPresentOrElse(
            name ->
                report.check(
                    "image",
                    List.of("artifact_registry"),
                    () -> image(image, name),
                    List.of(fixes.grantOnRepository("roles/artifactregistry.reader", name))),
            () ->
                report.add(
                    "image",
                    Finding.skipped(
                        "Only LOCATION-docker.pkg.dev/PROJECT/REPOSITORY/NAME can be checked.")));
    checkAccount();
  }

  /** They need no image, since {@code run} can start them from anywhere. */
  private void checkCloudModels(List<String> grant) {
    if (config.cloudModels().isEmpty()) {
      return;
    }
    report.check(
        "cloud models",
        () -> {
          Branches.check(config);
          return Finding.ok("Their options suit the services. prepare checks the data.");
        });
    if (config.cloudModels().values().stream().anyMatch(AutoMlSettings.class::isInstance)) {
      report.check(
          "AutoML access",
          List.of("resource_manager"),
          () -> permissions(AUTOML_PERMISSIONS, "May train, predict and clean up.", grant.get(0)),
          grant);
    }
  }

  private Finding settings() {
    return Finding.ok("Jobs run in " + new Deployment(config, false).place().region() + ".");
  }

  private Finding service() {
    try (var vertex = new Vertex(config.cloud(), clients::credentials)) {
      vertex.probe(clients.patience().reply());
      return Finding.ok("Listed the jobs there.");
    }
  }

  private Finding permissions(List<String> needed, String ability, String grant) {
    return probes
        .lackedOnProject(needed)
        .map(lacked -> Finding.ofLacked(lacked, fixes.project, ability, grant))
        .orElseGet(
            () ->
                Finding.failed(
                    "There is no project " + fixes.project + ". Correct cloud.project."));
  }

  private Finding image(String image, ImageName name) {
    if (!probes.hasArtifact(name.repositoryResource())) {
      return Finding.failed(
          "The repository of " + image + " does not exist.",
          Fixes.createRepository(name),
          Fixes.push(image));
    }
    return probes.hasArtifact(name.resource())
        ? Finding.ok("Found " + image + ".")
        : Finding.failed(
            image + " has not been pushed. Run this in a clone of Fleetcast.", Fixes.push(image));
  }

  private void checkAccount() {
    String account = config.cloud().serviceAccount();
    if (account == null) {
      report.add(
          "run's access",
          Finding.skipped(
              "Jobs will run as Google's default accounts, whose roles were not checked. Set cloud.service_account."));
      return;
    }
    String grant = fixes.grantOnAccount("roles/iam.serviceAccountUser", account);
    report.check(
        "service account",
        List.of("iam"),
        () ->
            probes
                .lackedOnAccount(account, List.of("iam.serviceAccounts.actAs"))
                .map(
                    lacked ->
                        Finding.ofLacked(
                            lacked, account, "May start jobs as " + account + ".", grant))
                .orElseGet(
                    () ->
                        Finding.failed(
                            "There is no account " + account + ".", fixes.createAccount(account))),
        List.of(grant));
    if (!fixes.isCaller(account)) {
      report.add(
          "run's access",
          Finding.skipped(
              "The checks above are of your roles, but jobs run as "
                  + account
                  + ". To check its roles, sign in as it and run doctor again.",
              fixes.grantOnAccount("roles/iam.serviceAccountTokenCreator", account),
              Fixes.signInAs(account)));
    }
  }
}
