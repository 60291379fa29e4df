package dev.fleetcast.engine.source;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.source.Projection.Column;
import dev.fleetcast.engine.source.Projection.Role;
import java.text.Normalizer;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Gathers what a source's scan finds of one covariate, in any order, and checks its role. */
public final class CovariateSurvey {
  /** The most different values of a category. They are stored in the manifest. */
  public static final int MOST_LEVELS = 100_000;

  private final int index;
  private final Column column;
  private final boolean text;
  private final Set<String> levels = new HashSet<>();
  private final DoubleStream.Builder staticNumbers = DoubleStream.builder();
  private boolean emptyIsLevel;
  private boolean hasValues;
  private long changingSeries;
  private @Nullable Change firstChange;

  private record Change(String id, String least, String most) {}

  private CovariateSurvey(int index, Column column, boolean text) {
    this.index = index;
    this.column = column;
    this.text = text;
  }

  /** One for each covariate, given which of the projection's values the source holds as text. */
  public static List<CovariateSurvey> of(Projection projection, IntPredicate isText) {
    return IntStream.range(0, projection.values().size())
        .filter(i -> projection.values().get(i).role().isCovariate())
        .mapToObj(i -> new CovariateSurvey(i, projection.values().get(i), isText.test(i)))
        .toList();
  }

  /** Its position in {@link Projection#values}. */
  public int index() {
    return index;
  }

  public Role role() {
    return column.role();
  }

  public boolean isText() {
    return text;
  }

  /** Whether the scan must group the rows by this column, for {@link #addLevel}. */
  public boolean needsGroups() {
    return text && !column.role().isStatic();
  }

  /** One of a category's values, and whether any row that has it also has a target. */
  public void addLevel(String level, long rowsWithTarget) {
    if (level.isEmpty()) {
      emptyIsLevel = rowsWithTarget > 0;
      return;
    }
    hasValues = true;
    if (levels.add(level) && levels.size() > MOST_LEVELS) {
      throw new InputException(
          Text.format(
              "Column %s has more than %,d different texts, which is the limit for a category."
                  + " Group them, or remove it from %s.",
              Text.quote(column.name()), MOST_LEVELS, column.role().key()));
    }
  }

  /** How many of some rows have a value of a number that changes in time. */
  public void addCount(long rows) {
    hasValues |= rows > 0;
  }

  /** The ends of one series' values of a static column: both texts or both numbers. */
  public void addRange(String id, Object least, Object most) {
    hasValues = true;
    if (least instanceof Double number) {
      if (number.isInfinite()) {
        throw new InputException(
            Text.format(
                "Column %s is infinite in series %s. Correct it or leave it empty.",
                Text.quote(column.name()), Text.quote(id)));
      }
      staticNumbers.add(number);
    } else {
      addLevel(least.toString(), 0);
    }
    // Minus zero is zero.
    if (least instanceof Double number ? number - (Double) most != 0 : !least.equals(most)) {
      changingSeries++;
      if (firstChange == null || IdRange.ORDER.compare(id, firstChange.id) < 0) {
        firstChange = new Change(id, shown(least), shown(most));
      }
    }
  }

  private static String shown(Object value) {
    return value instanceof Double number ? Text.number(number) : Text.quote(value.toString());
  }

  /** A sentence for the run's summary if the column turned out to be empty. */
  public Stream<String> hint() {
    return hasValues
        ? Stream.of()
        : Stream.of(
            Text.format(
                "Column %s of %s is empty in every row, so it has no effect.",
                Text.quote(column.name()), column.role().key()));
  }

  /** A promotion planned as "aisle " would have none of the effect learnt for "Aisle". */
  private void refuseTwins(List<String> sorted) {
    Map<String, String> byReading = new HashMap<>();
    for (String level : sorted) {
      String reading =
          StringUtils.normalizeSpace(Normalizer.normalize(level, Normalizer.Form.NFKC));
      String twin =
          byReading.put(StringUtils.stripEnd(reading, ".").toLowerCase(Locale.ROOT), level);
      if (twin != null) {
        throw new InputException(
            Text.format(
                "Column %s has both %s and %s, which read alike. Spell them the same, or list it in"
                    + " features.categorical_covariates if they are different values.",
                Text.quote(column.name()), Text.quote(twin), Text.quote(level)));
      }
    }
  }

  /** Call it once, after the scan. */
  public CovariateFacts finish() {
    if (firstChange != null) {
      throw new InputException(
          Text.format(
              "Column %s is in %s, but changes within %s: %s has both %s and %s. Correct those rows, or %s.",
              Text.quote(column.name()),
              column.role().key(),
              Text.count(changingSeries, "series"),
              Text.quote(firstChange.id),
              firstChange.least,
              firstChange.most,
              column.role() == Role.GROUP
                  ? "give each part an id of its own"
                  : "list it in features.future_covariates if it is known ahead, else in features.past_covariates"));
    }
    List<String> sorted = levels.stream().sorted(IdRange.ORDER).toList();
    if (!column.categorical()) {
      refuseTwins(sorted);
    }
    double[] numbers = staticNumbers.build().sorted().toArray();
    return new CovariateFacts(
        column.name(),
        text ? Stream.concat(Stream.of(""), sorted.stream()).toList() : List.of(),
        emptyIsLevel,
        numbers.length == 0 ? 0 : numbers[numbers.length / 2] + 0.0);
  }
}
