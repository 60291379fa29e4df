package dev.fleetcast.models.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.models.Context;
import dev.fleetcast.models.Driver;
import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Compares this JVM's forecasts with those of other JDKs, narrow vectors and no compiler. */
class SameBitsTest {
  private static final int HORIZON = 6;
  private static final String OWN_HOME = System.getProperty("java.home");

  private static String expected;

  public static void main(String[] args) {
    System.out.println(fingerprints());
  }

  /** Between them they reach the code for seasons short and long, drivers, gaps and zeros. */
  private static List<Series> histories() {
    Random random = new Random(1);
    double[] promo = Histories.of(130 + HORIZON, t -> random.nextInt(6) == 0 ? 1 : 0);
    double[] daily =
        Histories.of(
            130,
            t -> t % 11 == 5 ? Double.NaN : t % 7 + t % 60 + 20 * promo[t] + random.nextGaussian());
    Context context =
        new Context(List.of(7.0, 60.25), List.of(Driver.future("promo", promo)), HORIZON, 1);
    return List.of(
        Series.of(Histories.sales(30, 30), 12),
        Series.of(Histories.sales(61, 61), 12),
        Series.of(Histories.sales(270, 270), 12),
        Series.of(Histories.of(40, t -> Math.max(0, random.nextInt(12) - 8)), 1),
        Series.of(daily, 7).with(context));
  }

  /** A line for each model, so that a failure names it. */
  private static String fingerprints() {
    StringBuilder lines = new StringBuilder();
    for (Named<Forecaster> model : ModelContractTest.models().toList()) {
      lines.append(model.getName());
      for (Series history : histories()) {
        FittedModel fit = model.getPayload().fit(history);
        Forecast forecast = fit.forecast(HORIZON);
        double[][] parts = {forecast.mean(), forecast.lower(), forecast.upper()};
        lines.append(' ').append(Objects.hash(Arrays.deepHashCode(parts), fit.parameters()));
      }
      lines.append(".\n");
    }
    return lines.toString();
  }

  @BeforeAll
  static void fitHere() {
    expected = fingerprints();
  }

  /** This JDK, and those in FLEETCAST_TEST_JDKS, a list of homes like PATH. */
  static Stream<String> homes() {
    String others = System.getenv().getOrDefault("FLEETCAST_TEST_JDKS", "");
    return Stream.concat(Stream.of(OWN_HOME), Stream.of(others.split(File.pathSeparator)))
        .filter(home -> !home.isEmpty())
        .distinct();
  }

  @ParameterizedTest
  @MethodSource("homes")
  void everyJdkAgreesOnNarrowVectors(String home) throws IOException {
    assertAgrees(home, "-XX:MaxVectorSize=16");
  }

  @Test
  @Tag("slow")
  void theInterpreterAgrees() throws IOException {
    assertAgrees(OWN_HOME, "-Xint");
  }

  private static void assertAgrees(String home, String flag) throws IOException {
    Process other =
        new ProcessBuilder(
                Path.of(home, "bin", "java").toString(),
                flag,
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                SameBitsTest.class.getName())
            .redirectErrorStream(true)
            .start();

    String output = new String(other.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(output.lines()).containsAll(expected.lines().toList());
  }
}
