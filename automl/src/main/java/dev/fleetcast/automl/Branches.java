package dev.fleetcast.automl;

import dev.fleetcast.automl.bqml.ArimaPlus;
import dev.fleetcast.automl.bqml.TimesFm;
import dev.fleetcast.automl.vertex.AutoMlBranch;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.ArimaPlusSettings;
import dev.fleetcast.engine.config.AutoMlSettings;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.config.TimesFmSettings;
import dev.fleetcast.engine.plan.PanelSize;
import dev.fleetcast.engine.plan.Quote;
import dev.fleetcast.engine.plan.Quotes;
import java.util.LinkedHashMap;
import java.util.Map;

/** Leads from a config's cloud models to their branches. Nothing here calls a service. */
public final class Branches {
  private Branches() {}

  /** For an entry of {@code RunConfig.cloudModels()}. */
  public static Branch of(String model, Object settings) {
    if (settings instanceof AutoMlSettings automl) {
      return new AutoMlBranch(model, automl);
    }
    if (settings instanceof ArimaPlusSettings arima) {
      return new ArimaPlus(model, arima);
    }
    if (settings instanceof TimesFmSettings timesFm) {
      return new TimesFm(model, timesFm);
    }
    throw new IllegalArgumentException("No service fits " + settings);
  }

  /** Refuses a config whose cloud models cannot run, whatever the data. */
  public static void check(RunConfig config) {
    Map<String, Object> models = config.cloudModels();
    if (!models.isEmpty() && TableName.of(config.data()).isEmpty()) {
      throw new InputException(
          Text.format(
              "%s can read only BigQuery, but the source is the file %s. Load it with bq load and set data.source_table to that table, or list other models.",
              String.join(" and ", models.keySet()), Text.quote(config.data().sourceTable())));
    }
    models.forEach((model, settings) -> of(model, settings).checkConfig(config));
  }

  public static Quotes quotes(RunConfig config, PanelSize size) {
    Map<String, Quote> quotes = new LinkedHashMap<>();
    config
        .cloudModels()
        .forEach(
            (model, settings) -> quotes.put(model, of(model, settings).estimate(config, size)));
    return new Quotes(quotes);
  }
}
