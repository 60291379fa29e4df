package dev.fleetcast.doubles;

/** What can refuse every call to an API, whatever roles the caller has. */
public enum Barrier {
  DISABLED_API,
  SERVICE_PERIMETER,
  NO_BILLING,
  NO_QUOTA_PROJECT;

  ServiceError refusal(String api) {
    return switch (this) {
      case DISABLED_API ->
          new ServiceError(
              403,
              "accessNotConfigured",
              ("%s API has not been used in project 123456 before or it is disabled. Enable it by visiting"
                      + " https://console.developers.google.com/apis/api/%s/overview?project=123456 then retry.")
                  .formatted(api, api));
      case SERVICE_PERIMETER ->
          new ServiceError(
              403,
              "policyViolation",
              (api.startsWith("bigquery.") ? "VPC Service Controls: " : "")
                  + "Request is prohibited by organization's policy. vpcServiceControlsUniqueIdentifier: Ab-9_z");
      case NO_BILLING ->
          new ServiceError(
              403, "billingNotEnabled", "This API method requires billing to be enabled.");
      case NO_QUOTA_PROJECT ->
          new ServiceError(
              403,
              "accessNotConfigured",
              "Your application is authenticating by using local Application Default Credentials. The "
                  + api
                  + " API requires a quota project, which is not set by default.");
    };
  }
}
