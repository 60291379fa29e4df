package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Series;
import dev.fleetcast.models.learn.Features.Input;
import dev.fleetcast.models.learn.LagModel.Scaling;
import dev.fleetcast.models.learn.Learner.Predictor;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** All that training found. It forecasts any series, and is kept as lines of text. */
record Learned(Scaling scaling, FleetEffects fleet, Stepper stepper, Spread spread)
    implements Forecaster {
  private static final String FORMAT = "fleetcast-learner 1";
  private static final String MODEL = "model";

  @Override
  public FittedModel fit(Series history) {
    Scaled series = new Scaled(history, Scale.of(history, scaling));
    return new LagFit(this, series, fleet.complete(Baseline.fit(series, series.length()), series));
  }

  @Override
  public Set<Driver.Role> takes() {
    return EnumSet.allOf(Driver.Role.class);
  }

  /** The format is in docs/models/learners.md. */
  String text() {
    Features features = stepper.features();
    List<String> lines = new ArrayList<>(List.of(FORMAT));
    lines.add(line("scaling", List.of(scaling.name().toLowerCase(Locale.ROOT))));
    lines.add(line("training_mode", List.of(features.global ? "global" : "local")));
    lines.add(line("strategy", List.of(features.direct ? "direct" : "recursive")));
    lines.add(line("steps", List.copyOf(stepper.predictors().keySet())));
    lines.add(line("unit", List.of(features.unit)));
    lines.add(line("trust", List.of(stepper.trust())));
    lines.add(line("season", List.of(features.lags.season())));
    lines.add(line("lags", features.lags.lags()));
    lines.add(line("rolling_means", features.lags.means()));
    lines.add(line("cycles", features.lags.cycles()));
    lines.add(line("spread", List.of(spread.ratio(), spread.growth(), spread.evidence())));
    for (Input input : features.inputs) {
      String name = URLEncoder.encode(input.name(), StandardCharsets.UTF_8);
      lines.add(line("driver", List.of(name, input.role(), input.levels(), input.monotone())));
    }
    fleet
        .effects()
        .forEach(
            (key, effect) -> {
              String name = URLEncoder.encode(key, StandardCharsets.UTF_8);
              lines.add(line("effect", List.of(name, effect.coefficient(), effect.age())));
            });
    for (Predictor predictor : stepper.predictors().values()) {
      lines.add(MODEL);
      lines.addAll(predictor.lines());
    }
    return String.join("\n", lines) + "\n";
  }

  static Learned read(String text, Learner learner) {
    if (!text.startsWith(FORMAT + "\n")) {
      throw new IllegalArgumentException("a learned model must start with \"" + FORMAT + "\"");
    }
    List<String> sections = List.of(text.split("\n" + MODEL + "\n", -1));
    Map<String, List<String>> header = new HashMap<>();
    List<Input> inputs = new ArrayList<>();
    Map<String, FleetEffects.Effect> effects = new TreeMap<>();
    for (String line : sections.get(0).lines().toList()) {
      List<String> words = List.of(line.split(" ", -1));
      header.put(words.get(0), words.subList(1, words.size()));
      if (words.get(0).equals("effect")) {
        effects.put(
            URLDecoder.decode(words.get(1), StandardCharsets.UTF_8),
            new FleetEffects.Effect(
                Double.parseDouble(words.get(2)), Integer.parseInt(words.get(3))));
      } else if (words.get(0).equals("driver")) {
        inputs.add(
            new Input(
                URLDecoder.decode(words.get(1), StandardCharsets.UTF_8),
                Driver.Role.valueOf(words.get(2)),
                Integer.parseInt(words.get(3)),
                Integer.parseInt(words.get(4))));
      }
    }
    Function<String, List<String>> words = key -> Objects.requireNonNull(header.get(key), key);
    Function<String, List<Integer>> numbers =
        key -> words.apply(key).stream().map(Integer::valueOf).toList();
    Features features =
        new Features(
            new Lags(
                numbers.apply("season").get(0),
                numbers.apply("lags"),
                numbers.apply("rolling_means"),
                numbers.apply("cycles")),
            inputs,
            words.apply("training_mode").contains("global"),
            words.apply("strategy").contains("direct"),
            Double.parseDouble(words.apply("unit").get(0)));
    NavigableMap<Integer, Predictor> predictors = new TreeMap<>();
    for (int last : numbers.apply("steps")) {
      predictors.put(
          last,
          learner.read(sections.get(predictors.size() + 1).lines().toList(), features.columns));
    }
    List<Double> spread = words.apply("spread").stream().map(Double::valueOf).toList();
    return new Learned(
        Scaling.valueOf(words.apply("scaling").get(0).toUpperCase(Locale.ROOT)),
        new FleetEffects(effects),
        new Stepper(features, predictors, Double.parseDouble(words.apply("trust").get(0))),
        new Spread(spread.get(0), spread.get(1), spread.get(2).intValue()));
  }

  private static String line(String key, List<?> values) {
    return key + values.stream().map(value -> " " + value).collect(Collectors.joining());
  }
}
