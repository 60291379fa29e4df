package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfigurationLoad;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics3;
import com.google.api.services.bigquery.model.Table;
import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A load job, from Cloud Storage or from data sent with the job. */
final class LoadWork implements JobWork {
  private static final Pattern URI_FORM = Pattern.compile("gs://([^/*]+)/([^*]*)(\\*([^*]*))?");

  private final Environment environment;
  private final Warehouse warehouse;
  private final Buckets buckets;
  private final JobConfigurationLoad load;
  private final JobReference reference;
  private final TableName target;
  private final List<String> uris;
  private final @Nullable ByteString upload;

  LoadWork(
      Environment environment,
      Warehouse warehouse,
      Buckets buckets,
      Job job,
      @Nullable ByteString upload) {
    this.environment = environment;
    this.warehouse = warehouse;
    this.buckets = buckets;
    load = job.getConfiguration().getLoad();
    reference = job.getJobReference();
    target = TableName.of(load.getDestinationTable());
    this.upload = upload;
    uris = upload == null ? ServiceError.required(load.getSourceUris(), "sourceUris") : List.of();
  }

  @Override
  public String admit() {
    if (upload != null && load.getSourceUris() != null) {
      throw ServiceError.unsupported("a load with both an upload and sourceUris");
    }
    int allowed = environment.quotas().get(Limit.URIS_PER_LOAD);
    if (uris.size() > allowed) {
      throw ServiceError.invalid(
          "Too many sources provided: " + uris.size() + ". Limit is " + allowed + ".");
    }
    if (!String.valueOf(load.getSourceFormat()).matches("PARQUET|NEWLINE_DELIMITED_JSON")
        || load.getSchemaUpdateOptions() != null
        || requireNonNullElse(load.getMaxBadRecords(), 0) > 0) {
      throw ServiceError.unsupported(
          "schema updates, bad records, or formats other than PARQUET and NEWLINE_DELIMITED_JSON");
    }
    environment.permissions().checkTable("bigquery.tables.updateData", target);
    String location = warehouse.location(target);
    if (reference.getLocation() != null && !reference.getLocation().equals(location)) {
      throw ServiceError.notFound("Dataset " + target.project() + ":" + target.dataset());
    }
    return location;
  }

  @Override
  public void run(Job job) {
    try {
      JobStatistics3 statistics = load();
      job.getStatistics().setLoad(statistics);
      log(statistics.getOutputRows(), null);
    } catch (ServiceError e) {
      log(0, e.reason());
      throw e;
    }
  }

  private void log(long rows, @Nullable String error) {
    environment
        .log()
        .add(
            new RequestLog.Load(
                reference.getJobId(), target.dotted(), List.copyOf(uris), rows, error));
  }

  private JobStatistics3 load() {
    // Spent first, because failed loads count too.
    environment.quotas().spend(Limit.LOADS_PER_PROJECT_PER_DAY, reference.getProjectId(), 1);
    environment.quotas().spend(Limit.LOADS_PER_TABLE_PER_DAY, target.toString(), 1);
    if (environment.faults().draw(Call.LOAD_JOB) != null) {
      throw new ServiceError(
          503,
          "backendError",
          "Error encountered during execution. Retrying may solve the problem.");
    }
    List<ByteString> files =
        upload != null
            ? List.of(upload)
            : uris.stream().flatMap(uri -> files(uri).stream()).toList();
    String disposition = requireNonNullElse(load.getWriteDisposition(), "WRITE_APPEND");
    StoredTable old = warehouse.find(target);
    List<Column> existing = old == null ? List.of() : old.columns();
    Rows rows = read(files, existing, disposition);
    Table layout =
        new Table()
            .setSchema(requireNonNullElse(load.getSchema(), Column.schema(rows.columns)))
            .setTimePartitioning(load.getTimePartitioning())
            .setClustering(load.getClustering());
    new TableWriter(environment, warehouse)
        .write(target, layout, rows, load.getCreateDisposition(), disposition);
    return new JobStatistics3()
        .setOutputRows((long) rows.size())
        .setOutputBytes(rows.bytes())
        .setBadRecords(0L)
        .setInputFiles((long) files.size())
        .setInputFileBytes(files.stream().mapToLong(ByteString::size).sum());
  }

  private Rows read(List<ByteString> files, List<Column> existing, String disposition) {
    List<Column> declared = Column.listOf(load.getSchema());
    Rows rows;
    if (load.getSourceFormat().equals("PARQUET")) {
      rows =
          ParquetFiles.read(
              files,
              load.getParquetOptions() != null
                  && Boolean.TRUE.equals(load.getParquetOptions().getEnableListInference()));
      if (declared.stream().anyMatch(column -> column.type() == ColumnType.JSON)) {
        throw ServiceError.invalid("Unsupported field type: JSON");
      }
      if (!declared.isEmpty()) {
        TableRules.checkAppend(target, declared, rows.columns);
        rows = rows.alignedTo(declared);
      }
    } else if (declared.isEmpty() && existing.isEmpty()) {
      throw Boolean.TRUE.equals(load.getAutodetect())
          ? ServiceError.unsupported("schema detection")
          : ServiceError.invalid("No schema specified on job or table.");
    } else {
      rows =
          JsonLines.read(
              files,
              declared.isEmpty() ? existing : declared,
              Boolean.TRUE.equals(load.getIgnoreUnknownValues()));
    }
    for (Column column : disposition.equals("WRITE_TRUNCATE") ? List.<Column>of() : existing) {
      int index = Column.indexOf(rows.columns, column.name());
      if (column.mode() == Column.Mode.REQUIRED
          && index >= 0
          && rows.columns.get(index).mode() != column.mode()) {
        throw TableRules.modeChanged(target, column, rows.columns.get(index));
      }
    }
    return rows;
  }

  private List<ByteString> files(String uri) {
    Matcher form = URI_FORM.matcher(uri);
    if (!form.matches()) {
      throw ServiceError.invalid(
          "Source URI must be a Google Cloud Storage location with at most one wildcard: " + uri);
    }
    if (environment.permissions().isDenied("storage.objects.get", "gs://" + form.group(1))) {
      throw Permissions.denied("File " + uri + ": Access Denied");
    }
    String source = buckets.location(form.group(1));
    String destination = warehouse.location(target);
    if (!destination.equals("US")
        && !source.equalsIgnoreCase(destination)
        && !(destination.equals("EU") && source.startsWith("EUROPE-"))) {
      throw ServiceError.invalid(
          "Cannot read and write in different locations: source: "
              + source.toLowerCase(Locale.ROOT)
              + ", destination: "
              + destination);
    }
    List<ByteString> files =
        buckets.list(form.group(1), form.group(2)).stream()
            .filter(
                object ->
                    form.group(3) == null
                        ? object.metadata().getName().equals(form.group(2))
                        : object.metadata().getName().endsWith(form.group(4)))
            .map(Buckets.Stored::content)
            .toList();
    if (files.isEmpty()) {
      throw ServiceError.notFound("URI " + uri);
    }
    return files;
  }
}
