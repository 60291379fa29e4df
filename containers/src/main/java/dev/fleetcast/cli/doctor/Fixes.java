package dev.fleetcast.cli.doctor;

import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.DeniedException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The commands that repair a project, ready for a POSIX shell. Roles go to the caller. */
final class Fixes {
  private static final String LOGIN = "gcloud auth application-default";

  final String project;
  private final String region;

  /** Stands until BigQuery has named the caller. */
  private String member = "user:YOUR_ADDRESS";

  Fixes(String project, String region) {
    this.project = project;
    this.region = region;
  }

  void grantTo(String identity) {
    String kind = identity.endsWith(".gserviceaccount.com") ? "serviceAccount:" : "user:";
    member = identity.startsWith("principal://") ? identity : kind + identity;
  }

  boolean isCaller(String account) {
    return member.equals("serviceAccount:" + account);
  }

  static String signIn() {
    return command(LOGIN + " login");
  }

  static String signInAs(String account) {
    return command(LOGIN + " login", "--impersonate-service-account=" + account);
  }

  /** A perimeter is its owner's to change, so its command finds the refusal in the audit log. */
  String lift(DeniedException.Barrier barrier, List<String> details) {
    return switch (barrier) {
      case PERIMETER ->
          command(
              "gcloud logging read",
              "protoPayload.metadata.vpcServiceControlsUniqueId"
                  + (details.isEmpty() ? ":*" : "=\"" + details.get(0) + "\""),
              "--project=" + project);
      case DISABLED_API ->
          command("gcloud services enable", details.get(0), "--project=" + details.get(1));
      case NO_QUOTA_PROJECT -> command(LOGIN + " set-quota-project", project);
      case NO_BILLING ->
          command("gcloud billing projects link", project, "--billing-account=YOUR_ACCOUNT_ID");
    };
  }

  String grantOnProject(String role) {
    return grant("gcloud projects", role, project);
  }

  String grantOnBucket(String role, String bucket) {
    return grant("gcloud storage buckets", role, "gs://" + bucket);
  }

  String grantOnTable(String role, TableName table) {
    return grant("bq", role, bqName(table));
  }

  String grantOnAccount(String role, String account) {
    return grant("gcloud iam service-accounts", role, account);
  }

  String grantOnRepository(String role, ImageName image) {
    return grant("gcloud artifacts repositories", role, image.repositoryResource());
  }

  String grantOnDataset(String role, String dataset) {
    String schema = Sql.name(project + "." + dataset);
    return command(
        "bq query --nouse_legacy_sql",
        "--project_id=" + project,
        "GRANT " + Sql.name(role) + " ON SCHEMA " + schema + " TO " + Sql.text(member));
  }

  String createDataset(String dataset, String location) {
    return command("bq mk --dataset", "--location=" + location, project + ":" + dataset);
  }

  String createBucket(String bucket) {
    return command(
        "gcloud storage buckets create",
        "gs://" + bucket,
        "--project=" + project,
        "--location=" + region,
        "--uniform-bucket-level-access");
  }

  static String loadTable(TableName table) {
    return command("bq load --autodetect", bqName(table), "YOUR_FILE.csv");
  }

  static String createAccount(String account) {
    String home = account.replaceAll(".*@|\\.iam\\.gserviceaccount\\.com$", "");
    return command(
        "gcloud iam service-accounts create", account.replaceFirst("@.*", ""), "--project=" + home);
  }

  static String createRepository(ImageName image) {
    return command(
        "gcloud artifacts repositories create",
        image.repositoryResource(),
        "--repository-format=docker");
  }

  static String push(String image) {
    return command(
        "./mvnw -Papp,image -pl containers -am -Dmaven.test.skip clean package",
        "-Dimage=" + image);
  }

  private String grant(String tool, String role, String resource) {
    return command(
        tool + " add-iam-policy-binding", "--member=" + member, "--role=" + role, resource);
  }

  private static String bqName(TableName table) {
    return table.project() + ":" + table.dataset() + "." + table.table();
  }

  private static String command(String fixed, String... words) {
    return Stream.of(words)
        .map(word -> " " + (word.matches("[\\w./:@=-]+") ? word : Text.shellQuote(word)))
        .collect(Collectors.joining("", fixed, ""));
  }
}
