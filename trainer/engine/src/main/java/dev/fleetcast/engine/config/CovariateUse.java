package dev.fleetcast.engine.config;

import dev.fleetcast.models.Description;
import dev.fleetcast.models.Driver;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys of {@code model_params} that every model takes: which of the covariates it sees. */
public record CovariateUse(
    @Description("Whether this model sees covariates and calendar features.") boolean useCovariates,
    @Description("Only these of features.future_covariates.")
        @Nullable List<String> futureCovariates,
    @Description("Only these of features.past_covariates.") @Nullable List<String> pastCovariates,
    @Description("Only these of features.static_covariates.")
        @Nullable List<String> staticCovariates) {

  public static final CovariateUse ALL = new CovariateUse(true, null, null, null);

  static final Set<String> KEYS =
      Set.of("use_covariates", "future_covariates", "past_covariates", "static_covariates");

  public boolean allows(Driver driver) {
    return allows(driver.role(), driver.source());
  }

  public boolean allows(Driver.Role role, String covariate) {
    List<String> only = only(role);
    return role == Driver.Role.CLOCK
        || (useCovariates && (only == null || only.contains(covariate)));
  }

  @Nullable List<String> only(Driver.Role role) {
    return switch (role) {
      case FUTURE -> futureCovariates;
      case PAST -> pastCovariates;
      case STATIC -> staticCovariates;
      case CALENDAR, CLOCK -> null;
    };
  }
}
