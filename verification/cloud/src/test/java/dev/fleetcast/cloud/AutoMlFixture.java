package dev.fleetcast.cloud;

import static org.assertj.core.api.Assertions.assertThat;

import dev.fleetcast.doubles.TableSpec;
import dev.fleetcast.doubles.vertex.AutoMl;
import dev.fleetcast.engine.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;

/** A source that AutoML accepts, with a covariate in each role, and templates in the bucket. */
@Timeout(value = 10, unit = TimeUnit.MINUTES)
abstract class AutoMlFixture extends VertexFixture {
  static final int SERIES = 4;
  static final int DAYS = 260;
  static final int HORIZON = 3;
  static final String KEY = "--run-key=job-1";
  static final String STAGING = "forecasts_staging";
  static final String COLUMNS = TestCloud.COLUMNS + ", price FLOAT64, heat FLOAT64, region STRING";
  static final String MANAGED = "compute.automl_mode=training_job";

  AutoMl automl;

  /** A command on a thread of its own. Interrupting that stands in for a signal to stop. */
  record Started(Thread thread, FutureTask<Command> outcome) {
    Command join() throws Exception {
      return outcome.get();
    }

    Command stop() throws Exception {
      thread.interrupt();
      return join();
    }
  }

  @BeforeEach
  void prepareProject() {
    automl = vertex.service.autoMl();
    vertex.cloud.services.createDataset(STAGING, TestCloud.REGION);
    for (String file : TestTemplates.FILES) {
      vertex.cloud.services.putObject(
          TestCloud.BUCKET,
          "templates/" + file,
          Json.MAPPER.writeValueAsBytes(TestTemplates.of(file)));
    }
  }

  static double target(int series, int day) {
    return 100 * series + day + 10 * (day % 7);
  }

  /** Each series has this many targets, then rows for the horizon with only a price. */
  static List<List<Object>> rows(int days, int stepDays) {
    List<List<Object>> rows = new ArrayList<>();
    for (int series = 0; series < SERIES; series++) {
      for (int day = 0; day < days + HORIZON; day++) {
        boolean known = day < days;
        rows.add(
            Panels.row(
                "s" + series,
                Panels.START.plusDays((long) day * stepDays),
                known ? target(series, day) : null,
                1.0 + day % 3,
                known ? 20.0 + day % 5 : null,
                series % 2 == 0 ? "north" : "south"));
      }
    }
    return rows;
  }

  void createSource(List<List<Object>> rows) {
    vertex.cloud.services.createTable(TableSpec.table(TestCloud.SOURCE, COLUMNS), rows);
  }

  /** Makes the usual source, and a config with these models. */
  void setUp(String models, String... settings) {
    createSource(rows(DAYS, 1));
    configure(models, settings);
  }

  void configure(String models, String... settings) {
    Stream<String> usual =
        Stream.of(
            "models=" + Json.MAPPER.writeValueAsString(models.split(",")),
            "features.future_covariates=price",
            "features.past_covariates=heat",
            "features.static_covariates=region",
            "compute.automl_templates=gs://runs/templates",
            "compute.takeover_seconds=2");
    vertex.configure(Stream.concat(usual, Stream.of(settings)).toArray(String[]::new));
  }

  /** Prepares a run under {@link #KEY}, and returns its id. */
  String prepare() {
    return vertex.succeed("prepare", KEY).out().strip();
  }

  /** A command with no config but the cloud section, as a pipeline's later tasks are. */
  Command bare(String... words) {
    return Command.run(vertex.cloud.arguments(words));
  }

  Command succeed(String... words) {
    return Command.succeed(vertex.cloud.arguments(words));
  }

  Started start(String... words) {
    FutureTask<Command> outcome = new FutureTask<>(() -> bare(words));
    Thread thread = new Thread(outcome);
    thread.start();
    return new Started(thread, outcome);
  }

  /** All that the doubles hold of any run, besides its results and its records in the store. */
  List<String> leftovers() {
    return Stream.of(
            automl.census().stream(),
            vertex.service.unfinishedJobs().stream(),
            vertex.cloud.services.tableNames(STAGING).stream(),
            vertex.cloud.services.modelNames(STAGING).stream(),
            vertex.cloud.services.objectNames(TestCloud.BUCKET).stream()
                .filter(name -> name.contains("/workflows/")))
        .flatMap(names -> names)
        .toList();
  }

  void assertTrainings(int count) {
    assertThat(automl.jobsOf(AutoMl.Work.TRAINING)).hasSize(count);
  }

  List<List<Object>> query(String sql) {
    return vertex.cloud.services.query(sql).values();
  }
}
