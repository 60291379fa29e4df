package dev.fleetcast.models.learn;

import dev.fleetcast.models.Driver;
import dev.fleetcast.models.learn.OwnEffects.Term;
import dev.fleetcast.models.numeric.Medians;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * A fleet's median {@link OwnEffects}, for a series in which a driver has not changed for unusually
 * long. The learner sees first changes only in young series; in older ones, own effects are taken
 * out before it looks.
 *
 * @param effects by a driver's name, the scale that it acts on, and how it acts
 */
record FleetEffects(Map<String, Effect> effects) {
  static final FleetEffects NONE = new FleetEffects(Map.of());

  /** The learner is left the ages at which this share of the first changes happened. */
  private static final double TAUGHT_SHARE = 0.9;

  /**
   * One driver's effect.
   *
   * @param age the periods before its first change
   */
  record Effect(double coefficient, int age) {}

  static FleetEffects of(List<Scaled> sample, int threads) {
    Map<String, List<Effect>> found = new TreeMap<>();
    for (Map<String, Effect> own : Tasks.map(sample, FleetEffects::shownBy, threads)) {
      own.forEach((key, value) -> found.computeIfAbsent(key, k -> new ArrayList<>()).add(value));
    }
    Map<String, Effect> usual = new TreeMap<>();
    found.forEach(
        (key, all) -> {
          int[] ages = all.stream().mapToInt(Effect::age).sorted().toArray();
          double median = Medians.of(all.stream().mapToDouble(Effect::coefficient).toArray());
          usual.put(key, new Effect(median, ages[(int) (TAUGHT_SHARE * ages.length)]));
        });
    return new FleetEffects(usual);
  }

  /** A series' baseline, with stand-ins for the numbers that never changed in its history. */
  Baseline complete(Baseline own, Scaled series) {
    int end = series.length();
    List<Term> terms = new ArrayList<>(own.effects().terms());
    for (Term term : effects.isEmpty() ? List.<Term>of() : numbers(series, end)) {
      Driver driver = driverOf(series, term);
      Effect usual = effects.get(key(series, term));
      if (usual != null
          && usual.coefficient != 0
          && end > usual.age
          && firstChange(driver, end) == end) {
        terms.add(
            new Term(
                term.driver(),
                term.level(),
                term.centre(),
                term.input(driver, 0),
                usual.coefficient));
      }
    }
    return new Baseline(own.periods(), own.rate(), own.season(), new OwnEffects(terms));
  }

  private static Map<String, Effect> shownBy(Scaled series) {
    Map<String, Effect> shown = new TreeMap<>();
    for (Term term : numbers(series, series.length())) {
      int age = firstChange(driverOf(series, term), series.length());
      if (age < series.length()) {
        shown.put(key(series, term), new Effect(0, age));
      }
    }
    if (!shown.isEmpty()) {
      for (Term term : Baseline.fit(series, series.length()).effects().terms()) {
        shown.computeIfPresent(
            key(series, term), (key, none) -> new Effect(term.coefficient(), none.age));
      }
    }
    return shown;
  }

  private static List<Term> numbers(Scaled series, int end) {
    return OwnEffects.candidates(series.history().context().drivers(), end, series.scale().log())
        .stream()
        .filter(term -> driverOf(series, term).levels() == 0)
        .toList();
  }

  private static Driver driverOf(Scaled series, Term term) {
    return series.history().context().drivers().get(term.driver());
  }

  /** The end, if there is none before it. */
  static int firstChange(Driver driver, int end) {
    int t = 1;
    while (t < end && driver.value(t) == driver.value(0)) {
      t++;
    }
    return t;
  }

  private static String key(Scaled series, Term term) {
    return driverOf(series, term).name()
        + (series.scale().log() ? ":log" : ":linear")
        + (term.centre() > 0 ? ":relative" : ":absolute");
  }
}
