package dev.fleetcast.models.tbats;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Mixture;
import dev.fleetcast.models.Race;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** The forms that have been fitted under one transform. */
final class Contest {
  private final Sample sample;
  private final Kernel kernel;
  private final List<FittedForm> fits = new ArrayList<>();

  Contest(Sample sample) {
    this.sample = sample;
    kernel = new Kernel(sample);
  }

  /** Searches those of the forms that the history is long enough for. */
  void race(List<Form> forms) {
    List<Search> searches = new ArrayList<>();
    for (Form form : forms) {
      if (sample.values.length >= form.fewestPoints()) {
        searches.add(new Search(form, sample, kernel));
      }
    }
    for (Search finalist : Race.finalists(searches, sample.values.length)) {
      fits.add(finalist.fitted());
    }
  }

  FittedForm best() {
    return Collections.min(fits, Comparator.comparingDouble(FittedForm::score));
  }

  /**
   * Whether it is transformed and its errors are typically larger than the values. Those are
   * spikes, not noise that grows with the level, and the median would lie far below the mean.
   */
  boolean fitsSpikes() {
    return sample.power != null
        && sample.power.relative(Math.sqrt(best().errorVariance()), sample.centre) > 1;
  }

  FittedModel mixture() {
    return sample.power == null
        ? new Mixture(fits, sample.history.scale())
        : new Transformed(new Mixture(fits, 1), sample.power);
  }
}
