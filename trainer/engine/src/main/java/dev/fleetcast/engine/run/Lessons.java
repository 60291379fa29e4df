package dev.fleetcast.engine.run;

import static java.util.Objects.requireNonNull;

import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.backtest.Fold;
import dev.fleetcast.engine.cold.Donors;
import dev.fleetcast.engine.config.HpoConfig;
import dev.fleetcast.engine.config.RunConfig;
import dev.fleetcast.engine.fit.Recipe;
import dev.fleetcast.engine.fit.Rehearsal;
import dev.fleetcast.engine.global.Cutoff;
import dev.fleetcast.engine.global.FleetLearner;
import dev.fleetcast.engine.panel.Draw;
import dev.fleetcast.engine.panel.PanelReader;
import dev.fleetcast.engine.persist.KeptModels;
import dev.fleetcast.engine.source.PanelScan;
import dev.fleetcast.engine.store.Artefacts;
import dev.fleetcast.engine.store.Manifest;
import dev.fleetcast.engine.store.RunStore;
import dev.fleetcast.engine.tuning.Tuned;
import dev.fleetcast.engine.tuning.Tuner;
import dev.fleetcast.models.FleetForecaster;
import dev.fleetcast.models.Forecaster;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes and stores what models need from the fleet: tuned values, global models and donors. */
final class Lessons {
  static final String DONORS = "donors";

  private final Manifest manifest;
  private final RunConfig config;
  private final RunStore store;
  private final Artefacts artefacts;
  private final Progress progress;
  private final int threads;
  private final PanelScan scan;
  private final PanelReader reader;
  private final Draw draw;
  private final FleetLearner learner;
  private @Nullable List<Rehearsal> tuningSample;

  Lessons(Ports ports, Progress progress, Manifest manifest, int threads, PanelScan scan) {
    this.manifest = manifest;
    this.progress = progress;
    this.threads = threads;
    this.scan = scan;
    config = manifest.config();
    store = ports.store();
    artefacts = new Artefacts(store, manifest.runId());
    reader = new PanelReader(ports.source(), manifest, threads);
    draw = new Draw(scan, config.seed());
    learner = new FleetLearner(manifest, reader, draw, threads);
  }

  static boolean areNeeded(Manifest manifest) {
    RunConfig config = manifest.config();
    return Donors.areNeeded(manifest)
        || config.forecasters().keySet().stream()
            .anyMatch(model -> config.isGlobal(model) || isTunedFleetwide(config, model));
  }

  static boolean isTunedFleetwide(RunConfig config, String model) {
    return config.hpo().tunes(requireNonNull(config.forecasters().get(model)))
        && (config.hpo().granularity() == HpoConfig.Granularity.FLEETWIDE
            || config.isGlobal(model));
  }

  static String tunedName(RunConfig config, String model) {
    return "tuned-" + config.models().indexOf(model);
  }

  static String lessonName(RunConfig config, String model, int fold) {
    return "global-"
        + config.models().indexOf(model)
        + "-"
        + (fold == Fold.FUTURE ? "future" : "fold" + fold);
  }

  void make() {
    if (Donors.areNeeded(manifest) && !artefacts.has(DONORS)) {
      artefacts.put(DONORS, Donors.read(manifest, scan, draw, reader));
    }
    config
        .forecasters()
        .forEach(
            (name, authored) -> {
              Forecaster model =
                  isTunedFleetwide(config, name)
                      ? artefacts
                          .ensure(tunedName(config, name), Tuned.class, () -> tune(name, authored))
                          .applyTo(authored)
                      : authored;
              if (config.isGlobal(name)) {
                learn(name, (FleetForecaster) model);
              }
            });
  }

  private Tuned tune(String name, Forecaster authored) {
    Tuner tuner = new Tuner(manifest, Recipe.of(manifest.config(), manifest.profile()));
    if (tuningSample == null) {
      tuningSample = tuner.sample(draw, reader);
    }
    progress.note(Text.format("Tuning %s on %,d series", name, tuningSample.size()));
    return config.isGlobal(name)
        ? tuner.global(name, authored, learner, tuningSample, threads)
        : tuner.local(name, authored, config.covariateUse(name), tuningSample, threads);
  }

  private void learn(String name, FleetForecaster model) {
    List<Cutoff> missing =
        Cutoff.ofRun(manifest).stream()
            .filter(cutoff -> !artefacts.has(lessonName(config, name, cutoff.fold())))
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    progress.note(
        Text.format(
            "Learning %s from the fleet, at %s", name, Text.count(missing.size(), "cutoff")));
    learner.learn(
        model,
        config.covariateUse(name),
        missing,
        lesson -> {
          if (config.compute().persistModels()
              && lesson.fold() == Fold.FUTURE
              && lesson.text() != null) {
            new KeptModels(store, manifest.runId())
                .keepFleetModel(manifest, name, model, lesson.text());
          }
          artefacts.put(lessonName(config, name, lesson.fold()), lesson);
        });
  }
}
