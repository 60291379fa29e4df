package dev.fleetcast.automl.staging;

import dev.fleetcast.bigquery.Sql;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.util.List;
import java.util.regex.Pattern;

/** A cut's columns under the names that a service sees, in training and prediction alike. */
public final class ServiceColumns {
  /** AutoML's rule, less our own prefix and the names that the services add to their output. */
  private static final Pattern ACCEPTED =
      Pattern.compile("(?i)(?!fc_|(predicted|errors)_fc_|explanation$)[a-z][a-z0-9_]{0,127}");

  private ServiceColumns() {}

  /** The id and the time, then these covariates. */
  public static String withoutTarget(List<Covariate> covariates) {
    return Template.of("id AS ${id}, shown AS ${time}${covariates}")
        .with("id", Stage.ID)
        .with("time", Stage.TIME)
        .withMore("covariates", covariates, each -> each.column() + " AS " + Sql.name(each.name()))
        .fill();
  }

  /** The same, then the target. */
  public static String withTarget(List<Covariate> covariates) {
    return withoutTarget(covariates) + ", y AS " + Stage.TARGET;
  }

  /** Refuses a covariate whose name the service would refuse. */
  public static void checkNames(String model, List<Covariate> covariates) {
    for (Covariate covariate : covariates) {
      if (!ACCEPTED.matcher(covariate.name()).matches()) {
        throw new InputException(
            Text.format(
                "%s cannot take a covariate named %s. A name has up to 128 ASCII letters, digits and underscores, starts with a letter but not with fc_,"
                    + " and is not \"explanation\". Rename the column, or make the source a view that does.",
                model, Text.quote(covariate.name())));
      }
    }
  }
}
