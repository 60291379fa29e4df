package dev.fleetcast.automl.staging;

import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.Table;
import dev.fleetcast.automl.BranchRun;
import dev.fleetcast.bigquery.Action;
import dev.fleetcast.bigquery.Catalog;
import dev.fleetcast.bigquery.Jobs;
import dev.fleetcast.bigquery.Staging;
import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Json;
import dev.fleetcast.engine.Text;
import dev.fleetcast.engine.config.CovariateUse;
import dev.fleetcast.engine.config.TableName;
import dev.fleetcast.engine.store.Manifest;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A branch's tables in the staging dataset. Each has a fixed name and is made when it is first
 * asked for, by one job however many processes ask. The grid and its cuts serve the whole run.
 */
public final class Stage {
  /** The series' id, as STRING, in every table that a service reads. */
  public static final String ID = "fc_id";

  /** A TIMESTAMP. */
  public static final String TIME = "fc_time";

  /** A FLOAT64. */
  public static final String TARGET = "fc_target";

  /** TRAIN, VALIDATE or TEST. */
  public static final String SPLIT = "fc_split";

  /** What a branch may have of its own for each cut. */
  public enum Item {
    TRAINING,
    PREDICTION,
    MODEL,
    FORECASTS,
    REASONS,
    COLLECTED
  }

  private static final String ACCESS =
      "roles/bigquery.jobUser on the project, and roles/bigquery.dataEditor on the staging dataset";

  private final BranchRun run;
  private final Manifest manifest;
  private final Catalog catalog;

  /** The run as a branch with no model, whose id names what the branches share. */
  private final BranchRun shared;

  private @Nullable SourceRows source;
  private @Nullable Staging staging;

  /** Calls nothing yet. */
  public Stage(BranchRun run) {
    this.run = run;
    manifest = run.manifest();
    catalog = new Catalog(run.cloud(), run.cloud().patience());
    shared = new BranchRun("", manifest, run.cloud(), run.store(), run.progress(), null);
  }

  public BranchRun run() {
    return run;
  }

  /** As {@code project.dataset}. It is made if it is not there. */
  public String dataset() {
    return staging().project() + "." + staging().dataset();
  }

  /** Of the source, and so of every staged table. */
  public String location() {
    return source().location();
  }

  /** Those that the config lets this model see: the future ones, the past, then the static. */
  public List<Covariate> covariates() {
    CovariateUse use = run.config().covariateUse(run.model());
    return Covariate.all(manifest).stream()
        .filter(each -> use.allows(each.role(), each.name()))
        .toList();
  }

  /** See {@link GridSql}. */
  public TableName grid() {
    return ensure(shared, name(shared, "grid"), "id", () -> GridSql.of(manifest, source()));
  }

  /** See {@link CutSql}. */
  public TableName cut(Cut cut) {
    return ensure(shared, name(shared, cut.name()), "id", () -> CutSql.of(manifest, cut, grid()));
  }

  /** The name of an item, whether or not it exists. */
  public TableName name(Item item, Cut cut) {
    return name(run, Json.name(item) + "_" + cut.name());
  }

  /** Stores a query that has the column {@link #ID}, unless the table is there. */
  public TableName table(Item item, Cut cut, Supplier<String> query) {
    return ensure(run, name(item, cut), ID, query);
  }

  /** Runs a statement that makes {@code name}, unless that exists or a job is making it. */
  public void create(TableName name, Supplier<String> statement, BooleanSupplier exists) {
    create(run, name, statement, exists);
  }

  /** The values of a query's one row, none of which may be NULL. */
  public List<Long> numbers(String query) {
    return staging().jobs().row(new Action("query the staged tables", ACCESS), query).stream()
        .map(Long::valueOf)
        .toList();
  }

  /** The newest job that set out to make this table or model. */
  public Optional<Job> job(TableName name) {
    return staging().jobs().latest(new Action("find the job for " + name, ACCESS), name.table());
  }

  public Optional<Table> find(TableName table) {
    return catalog.table(table);
  }

  /** Gives a table that a service made for this branch our labels and an expiry, if it exists. */
  public void adopt(TableName table) {
    long expiry = System.currentTimeMillis() + Staging.LIFETIME.toMillis();
    find(table)
        .ifPresent(
            seen ->
                catalog.patch(seen, new Table().setLabels(run.labels()).setExpirationTime(expiry)));
  }

  /** Drops a table that a service made for this branch, if it exists. */
  public void drop(TableName table) {
    catalog.delete(table);
  }

  /** Stops the branch's BigQuery jobs, and drops its tables and those that the run shares. */
  public void dropAll() {
    dropAllBut(Set.of());
  }

  /**
   * The same, but spares some items. False if there is no staging dataset, and so nothing in it.
   */
  public boolean dropAllBut(Set<Item> kept) {
    // The source may be gone by now, so it is not asked for the location.
    staging = Staging.find(run.cloud(), sourceName()).orElse(null);
    if (staging == null) {
      return false;
    }
    List<TableName> dropped = new ArrayList<>(List.of(name(shared, "grid")));
    List<TableName> all = new ArrayList<>(dropped);
    for (Cut cut : Cut.all(manifest)) {
      dropped.add(name(shared, cut.name()));
      all.add(name(shared, cut.name()));
      for (Item item : EnumSet.allOf(Item.class)) {
        all.add(name(item, cut));
        if (item != Item.MODEL && !kept.contains(item)) {
          dropped.add(name(item, cut));
        }
      }
    }
    Jobs jobs = staging.jobs();
    all.forEach(name -> jobs.cancel(new Action("stop the job for " + name, ACCESS), name.table()));
    dropped.forEach(catalog::deleteIfOurs);
    return true;
  }

  private TableName name(BranchRun owner, String what) {
    return staging().name("fleetcast_" + owner.id() + "_" + what);
  }

  private TableName ensure(BranchRun owner, TableName table, String id, Supplier<String> query) {
    Map<String, String> labels = owner.labels();
    create(
        owner,
        table,
        () ->
            "CREATE TABLE IF NOT EXISTS "
                + staging().definition(table, query.get(), id, labels, System.currentTimeMillis()),
        () -> find(table).isPresent());
    return table;
  }

  private void create(
      BranchRun owner, TableName name, Supplier<String> statement, BooleanSupplier exists) {
    staging()
        .jobs()
        .ensure(
            new Action("create " + name, ACCESS),
            name.table(),
            () ->
                new JobConfiguration()
                    .setQuery(Jobs.googleSql(statement.get()))
                    .setLabels(owner.labels()),
            exists);
  }

  private Staging staging() {
    if (staging == null) {
      staging = Staging.open(run.cloud(), sourceName(), location(), manifest.snapshot().identity());
    }
    return staging;
  }

  private SourceRows source() {
    if (source == null) {
      String copy = manifest.snapshot().copy();
      TableName holder = copy == null ? sourceName() : TableName.of(copy);
      Table table =
          find(holder)
              .orElseThrow(
                  () ->
                      new InputException(
                          Text.format(
                              "The table %s, which holds this run's snapshot, has expired or was deleted. Start a new run.",
                              holder)));
      source = new SourceRows(manifest, table);
    }
    return source;
  }

  private TableName sourceName() {
    return TableName.of(run.config().data()).orElseThrow();
  }
}
