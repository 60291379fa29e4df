package dev.fleetcast.engine.config;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.Forecaster;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import tools.jackson.databind.node.ObjectNode;

/** Settles which models a config runs, with which parameters and covariates. */
final class ModelLineup {
  private static final String BASELINE = "univariate";

  private final RunConfig config;
  private final Map<Driver.Role, List<String>> declared = new EnumMap<>(Driver.Role.class);

  ModelLineup(RunConfig config) {
    this.config = config;
    FeaturesConfig features = config.features();
    declared.put(Driver.Role.FUTURE, features.futureCovariates());
    declared.put(Driver.Role.PAST, features.pastCovariates());
    declared.put(Driver.Role.STATIC, features.staticCovariates());
  }

  /** Each model to run, with its whole entry in {@code model_params}. */
  Map<String, ObjectNode> resolve() {
    config.modelParams().keySet().forEach(unlisted -> parametersOf(unlisted).resolved());
    Map<String, ObjectNode> entries = new LinkedHashMap<>();
    for (String name : config.models()) {
      entries.put(name, parametersOf(name).resolved());
      check(name);
    }
    for (String name :
        config.features().includeUnivariateBaselines() ? config.models() : List.<String>of()) {
      ModelParameters model = parametersOf(name);
      if (seesCovariates(model)) {
        entries.putIfAbsent(baselineOf(name), model.resolved().put("use_covariates", false));
      }
    }
    Checks.require(
        !config.hpo().enabled()
            || config.forecasters().values().stream().anyMatch(config.hpo()::tunes),
        Text.format(
            "hpo is on, but none of %s has a parameter to tune. List a model that has, such as autoets or lightgbm, or set hpo.enabled=false.",
            config.models()));
    return entries;
  }

  private boolean seesCovariates(ModelParameters model) {
    if (!model.use().useCovariates() || !(model.settings() instanceof Forecaster ours)) {
      return false;
    }
    FeaturesConfig features = config.features();
    return (features.hasCalendar() && ours.takes().contains(Driver.Role.CALENDAR))
        || features.covariates().stream()
            .anyMatch(
                column ->
                    ours.takes().contains(features.roleOf(column))
                        && model.use().allows(features.roleOf(column), column));
  }

  /** Each variant has its own, or it would be compared with other parameters than its own. */
  private static String baselineOf(String name) {
    String base = ModelCatalog.baseOf(name);
    int longest = base.length() + ModelParameters.LONGEST_TAG - BASELINE.length();
    return name.equals(base)
        ? base + "@" + BASELINE
        : StringUtils.left(name, longest) + "-" + BASELINE;
  }

  private ModelParameters parametersOf(String name) {
    return new ModelParameters(name, config.modelParams());
  }

  private void check(String name) {
    ModelParameters model = parametersOf(name);
    CovariateUse use = model.use();
    declared.forEach(
        (role, columns) -> {
          String key = Json.name(role) + "_covariates";
          for (String column : Objects.requireNonNullElse(use.only(role), List.<String>of())) {
            Checks.require(
                columns.contains(column),
                Text.format(
                    "model_params.%s.%s names %s, which features.%s does not. Declare it there too.",
                    name, key, Text.quote(column), key));
          }
          List<String> wanted =
              columns.stream().filter(column -> use.allows(role, column)).toList();
          if (config.features().onUnsupportedCovariates() == FeaturesConfig.Unsupported.ERROR
              && model.settings() instanceof Forecaster ours) {
            Checks.require(
                wanted.isEmpty() || ours.takes().contains(role),
                Text.format(
                    "%s cannot use the %s covariates %s, and features.on_unsupported_covariates is error. Remove the model, or set model_params.%s.%s=[].",
                    name, Json.name(role), Text.printable(wanted.toString()), name, key));
          }
        });
  }
}
