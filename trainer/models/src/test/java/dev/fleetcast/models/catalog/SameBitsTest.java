package dev.fleetcast.models.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.models.FittedModel;
import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.Histories;
import dev.fleetcast.models.Series;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares this JVM's forecasts with those of one that has narrow vectors, or no compiler. */
class SameBitsTest {
  public static void main(String[] args) {
    System.out.println(fingerprint());
  }

  private static String fingerprint() {
    long hash = 0;
    for (int length : new int[] {30, 61, 270}) {
      Series history = Series.of(Histories.sales(length, length), 12);
      for (Forecaster model : ModelContractTest.models().map(Named::getPayload).toList()) {
        FittedModel fit = model.fit(history);
        Forecast forecast = fit.forecast(6);
        int[] parts = {Arrays.hashCode(forecast.mean()), Arrays.hashCode(forecast.upper())};
        hash = 31 * hash + Objects.hash(Arrays.hashCode(parts), fit.parameters());
      }
    }
    return "fingerprint " + hash + ".";
  }

  @ParameterizedTest
  @ValueSource(strings = {"-XX:MaxVectorSize=16", "-Xint"})
  void anotherJvmAgrees(String flag) throws IOException {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                flag,
                "--add-modules=jdk.incubator.vector",
                "-cp",
                System.getProperty("java.class.path"),
                SameBitsTest.class.getName())
            .redirectErrorStream(true)
            .start();

    String output = new String(other.getInputStream().readAllBytes(), StandardCharsets.UTF_8);

    assertThat(output).contains(fingerprint());
  }
}
