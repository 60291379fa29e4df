package dev.fleetcast.engine.calendar;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.fleetcast.engine.InputException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAdjusters;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FrequencyInferenceTest {
  private static long time(String text) {
    LocalDateTime time =
        text.contains("T") ? LocalDateTime.parse(text) : LocalDate.parse(text).atStartOfDay();
    return time.toEpochSecond(ZoneOffset.UTC) * Times.SECOND;
  }

  /** Made with java.time, not with the grids under test. */
  private static List<Long> series(String start, int length, UnaryOperator<LocalDateTime> next) {
    LocalDateTime first = LocalDateTime.ofInstant(Times.instant(time(start)), ZoneOffset.UTC);
    return Stream.iterate(first, next)
        .limit(length)
        .map(at -> time(at.toString()))
        .collect(Collectors.toList());
  }

  private static List<Long> monthEnds(String start, int length, int months) {
    return series(
        start, length, at -> at.plusMonths(months).with(TemporalAdjusters.lastDayOfMonth()));
  }

  private static FrequencyInference of(List<List<Long>> panel) {
    Map<Long, Long> rows = new TreeMap<>();
    panel.forEach(series -> series.forEach(time -> rows.merge(time, 1L, Long::sum)));
    Timeline timeline =
        new Timeline(
            rows.keySet().stream().mapToLong(t -> t).toArray(),
            rows.values().stream().mapToLong(n -> n).toArray());
    return new FrequencyInference(
        timeline,
        panel.stream()
            .map(
                series -> new Span(Collections.min(series), Collections.max(series), series.size()))
            .toList());
  }

  @ParameterizedTest
  @CsvSource({
    "2024-01-01T00:01, MINUTES, 1, min, 1440",
    "2024-01-01T03:41, MINUTES, 5, 5min, 288",
    "2024-01-01T13:30, HOURS, 1, h, 24",
    "2024-01-01, HOURS, 7, 7h, 1",
    "2024-01-01, DAYS, 1, D, 7",
    "2024-01-01, DAYS, 2, 2D, 1",
    "2024-01-04, WEEKS, 1, W, 52",
    "2023-02-01, WEEKS, 4, 4W, 13",
    "2023-02-01, MONTHS, 1, MS, 12",
    "2023-01-15, MONTHS, 1, M, 12",
    "2023-02-28, MONTHS, 1, M, 12",
    "1811-02-01, MONTHS, 3, QS, 4",
    "2020-07-01, MONTHS, 6, 6MS, 2",
    "1990-01-01, YEARS, 1, YS, 1"
  })
  void findsTheStepAndContinuesIt(
      String start, ChronoUnit unit, int amount, String code, int season) {
    List<Long> all = series(start, 40, at -> at.plus(amount, unit));
    List<Long> seen = new ArrayList<>(all.subList(0, 30));
    seen.subList(10, 12).clear();
    Frequency found = of(List.of(seen)).infer();
    assertThat(found.code()).isEqualTo(code);
    assertThat(found.seasonLength()).isEqualTo(season);
    assertThat(LongStream.range(0, 40).map(found.gridFrom(all.get(0))::timeAt)).isEqualTo(all);
    assertThat(of(List.of(seen)).confirm(code)).isEqualTo(found);
  }

  @ParameterizedTest
  @CsvSource({"2023-02-28, 1, ME", "2023-06-30, 3, QE", "2001-06-30, 12, YE", "2001-02-28, 12, YE"})
  void keepsToMonthEnds(String start, int months, String code) {
    List<Long> all = monthEnds(start, 30, months);
    Frequency found = of(List.of(all.subList(0, 20))).infer();
    assertThat(found.code()).isEqualTo(code);
    assertThat(LongStream.range(0, 30).map(found.gridFrom(all.get(0))::timeAt)).isEqualTo(all);
  }

  @Test
  void letsSeriesKeepTheirOwnPhase() {
    assertThat(
            of(IntStream.range(1, 8)
                    .mapToObj(day -> series("2024-01-0" + day, 30, at -> at.plusWeeks(1)))
                    .toList())
                .infer()
                .code())
        .isEqualTo("W");
    List<Long> ends = monthEnds("2023-04-30", 20, 1);
    Frequency mixed = of(List.of(series("2023-01-01", 30, at -> at.plusMonths(1)), ends)).infer();
    assertThat(LongStream.range(0, 20).map(mixed.gridFrom(ends.get(0))::timeAt)).isEqualTo(ends);
  }

  @Property(seed = "1", tries = 100)
  void findsDailyDataBehindRandomGaps(
      @ForAll long seed, @ForAll @IntRange(min = 1, max = 5) int count) {
    Random random = new Random(seed);
    List<List<Long>> panel =
        Stream.generate(
                () ->
                    series("2024-01-01", 200, at -> at.plusDays(1)).stream()
                        .filter(day -> random.nextInt(10) < 4)
                        .toList())
            .limit(count)
            .toList();
    assertThat(of(panel).infer().code()).isEqualTo("D");
  }

  @Test
  void namesAStrayDateInsteadOfGoingDaily() {
    List<Long> times = series("2023-01-01", 12, at -> at.plusMonths(1));
    times.add(time("2023-03-02"));
    assertThatThrownBy(() -> of(List.of(times)).infer())
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll("MS", "2023-03-02");
  }

  @Test
  void toleratesAStrayDateInALargePanel() {
    List<List<Long>> panel =
        Stream.generate(() -> series("2023-01-01", 24, at -> at.plusMonths(1))).limit(50).toList();
    panel.get(7).add(time("2023-03-02"));
    assertThat(of(panel).infer().code()).isEqualTo("MS");
  }

  @Test
  void asksWhenThereIsNoEvidenceOrNoSupportedStep() {
    FrequencyInference single = of(List.of(List.of(time("2024-01-31"))));
    assertThatThrownBy(single::infer).hasMessageContaining("Set data.freq");
    assertThat(single.confirm("M").code()).isEqualTo("ME");
    assertThatThrownBy(of(List.of(series("2024-01-01", 9, at -> at.plusSeconds(10))))::infer)
        .hasMessageContaining("10s apart");
  }

  @ParameterizedTest
  @CsvSource({
    "MONTHS, ME, MS",
    "MONTHS, D, MS",
    "MONTHS, QS, MS",
    "MONTHS, W, MS",
    "DAYS, W, D",
    "DAYS, h, D",
    "DAYS, MS, D",
    "WEEKS, W-SUN, W",
    "WEEKS, D, W"
  })
  void refusesADeclaredFrequencyThatContradictsTheData(
      ChronoUnit unit, String declared, String actual) {
    FrequencyInference data = of(List.of(series("2024-01-01", 29, at -> at.plus(1, unit))));
    assertThatThrownBy(() -> data.confirm(declared))
        .isInstanceOf(InputException.class)
        .hasMessageContainingAll('"' + declared + '"', "looks like " + actual + ".");
  }
}
