package dev.fleetcast.cli.doctor;

import static java.util.Objects.requireNonNullElse;

import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.DeniedException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.TableName;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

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
    return grant("gcloud iam service-accounts", role, account)
        + command("", "--project=" + homeOf(account));
  }

  String grantOnRepository(String role, ImageName image) {
    return grant("gcloud artifacts repositories", role, image.repositoryResource());
  }

  String grantOnDataset(String role, String dataset) {
    String schema = Sql.name(project + "." + dataset);
    return command(
        "bq",
        "--project_id=" + project,
        "query",
        "--nouse_legacy_sql",
        "GRANT " + Sql.name(role) + " ON SCHEMA " + schema + " TO " + Sql.text(member));
  }

  String createDataset(String dataset, String location) {
    return command("bq", "--location=" + location, "mk", "--dataset", project + ":" + dataset);
  }

  String createBucket(String bucket) {
    return command(
        "gcloud storage buckets create",
        "gs://" + bucket,
        "--project=" + project,
        "--location=" + region,
        "--uniform-bucket-level-access");
  }

  String loadTable(TableName table) {
    return command(
        "bq", "--project_id=" + project, "load", "--autodetect", bqName(table), "YOUR_FILE.csv");
  }

  String createAccount(String account) {
    return command(
        "gcloud iam service-accounts create",
        account.replaceFirst("@.*", ""),
        "--project=" + homeOf(account));
  }

  static String createRepository(ImageName image) {
    return command(
        "gcloud artifacts repositories create",
        image.repository(),
        "--project=" + image.project(),
        "--location=" + image.location(),
        "--repository-format=docker");
  }

  static String push(String image) {
    return command(
        "./mvnw -Papp,image -pl containers -am -Dmaven.test.skip clean package",
        "-Dimage=" + image);
  }

  /** Google's default accounts do not have their project in their address. */
  private String homeOf(String account) {
    return requireNonNullElse(
        StringUtils.substringBetween(account, "@", ".iam.gserviceaccount.com"), project);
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
