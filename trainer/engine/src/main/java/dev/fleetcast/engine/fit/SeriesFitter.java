package dev.fleetcast.engine.fit;

import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.backtest.Folds;
import dev.fleetcast.engine.config.FeaturesConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.draft.Frame;
import dev.fleetcast.engine.draft.ModelDraft;
import dev.fleetcast.engine.draft.Provenance;
import dev.fleetcast.engine.draft.SeriesDraft;
import dev.fleetcast.engine.draft.Trajectory;
import dev.fleetcast.engine.grid.Gridded;
import dev.fleetcast.models.CannotFitException;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.transform.BoxCox;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Backtests and fits a run's models on one series at a time. Thread-safe. */
public final class SeriesFitter {
  private final RunConfig config;
  private final Recipe recipe;
  private final List<Contender> models;

  /** Where the models that forecast the future are persisted. */
  public interface Keeper {
    /** Keeps none. */
    Keeper NONE = (id, model, fitted, transform) -> null;

    /** Returns the address of the file that will hold it. */
    @Nullable String keep(String id, String model, FittedModel fitted, @Nullable BoxCox transform);
  }

  public SeriesFitter(RunConfig config, Recipe recipe, List<Contender> models) {
    this.config = config;
    this.recipe = recipe;
    this.models = models;
  }

  /** One draft a model, in order. All models forecast the same folds. */
  public SeriesDraft fit(String id, Gridded.Ready series, Folds folds, Keeper keeper) {
    Trials trials = new Trials(id, series, folds.list(), config.data().horizon(), recipe);
    List<ModelDraft> drafts = new ArrayList<>();
    for (Contender model : models) {
      drafts.add(fit(id, model, trials, keeper));
    }
    Frame frame =
        new Frame(
            series.grid().timeAt(0),
            series.offset(),
            series.values().length,
            series.repairs(),
            folds.step(),
            folds.minTrain(),
            trials.windows());
    return SeriesDraft.of(id, frame, drafts);
  }

  private ModelDraft fit(String id, Contender model, Trials trials, Keeper keeper) {
    long started = System.nanoTime();
    boolean votes = config.backtest().enabled();
    Backtest backtest = new Backtest(model, trials, new Fit.Wanted(votes, false));
    List<@Nullable Trajectory> trajectories = backtest.run(config.backtest());
    Fit fit = null;
    String failure = null;
    try {
      fit = model.fit(trials.whole());
    } catch (CannotFitException e) {
      failure = e.getMessage();
    }
    trajectories.add(
        fit == null
            ? null
            : fit.trajectory(
                trials.whole().fold(), new Fit.Wanted(votes, config.output().explanations())));
    long nanos = System.nanoTime() - started;
    Cleaned cleaned = trials.whole().cleaned();
    Provenance provenance =
        new Provenance(
            Provenance.OWN_ENGINE,
            fit == null ? null : Json.MAPPER.writeValueAsString(fit.model().parameters()),
            backtest.fits() + 1,
            nanos,
            backtest.refit(config.backtest().scheme()),
            fit == null ? List.of() : fit.covariates(model.learnedFromFleet()),
            fit == null ? null : keeper.keep(id, model.name(), fit.model(), cleaned.transform()),
            notes(model, cleaned));
    return new ModelDraft(model.name(), trajectories, failure, provenance);
  }

  private Map<String, String> notes(Contender model, Cleaned cleaned) {
    FeaturesConfig features = config.features();
    Map<String, Object> diagnostics = new LinkedHashMap<>();
    Map<String, String> notes = new TreeMap<>(model.notes());
    BoxCox transform = cleaned.transform();
    if (transform != null) {
      diagnostics.put("transform", features.transform());
      diagnostics.put("lambda", transform.lambda());
    } else if (features.transform() != FeaturesConfig.Transform.NONE) {
      notes.put(
          "transform_note",
          "not transformed: a value is too low for " + Json.name(features.transform()));
    }
    if (features.outlierPolicy() != FeaturesConfig.OutlierPolicy.NONE) {
      diagnostics.put("outliers", cleaned.outliers());
    }
    if (!diagnostics.isEmpty()) {
      notes.put("fit_diagnostics", Json.MAPPER.writeValueAsString(diagnostics));
    }
    return notes;
  }
}
