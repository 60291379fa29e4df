package dev.fleetcast.kernels;

import dev.fleetcast.models.Forecast;
import dev.fleetcast.models.Forecaster;
import dev.fleetcast.models.catalog.Models;
import dev.fleetcast.models.naive.LastValue;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** One warm fit and forecast, with its band. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
public class FitBenchmark {
  /** Searches drop forms early on some series, so one series would not be a fair sample. */
  private static final int SERIES = 64;

  @Param({"auto", "autoets", "auto_theta", "holtwinters", "theta", "auto_ces", "tbats", "imapa"})
  public String model = "";

  @Param({"MONTHLY", "DAILY"})
  public Shape shape = Shape.MONTHLY;

  private Forecaster forecaster = new LastValue();
  private final double[][] histories = new double[SERIES][];
  private int next;

  @Setup
  public void makeHistories() {
    forecaster =
        Models.all().stream()
            .filter(entry -> entry.name().equals(model))
            .findFirst()
            .orElseThrow()
            .defaults();
    Random random = new Random(1);
    Arrays.setAll(histories, i -> shape.history(shape.length, random));
  }

  @Benchmark
  public Forecast fitAndForecast() {
    next = (next + 1) % SERIES;
    return shape.fitAndForecast(forecaster, histories[next]);
  }
}
