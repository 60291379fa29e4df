package dev.fleetcast.doubles;

import com.google.api.client.json.GenericJson;
import com.google.api.services.bigquery.model.Job;
import com.google.api.services.bigquery.model.JobConfiguration;
import com.google.api.services.bigquery.model.JobConfigurationQuery;
import com.google.api.services.bigquery.model.JobReference;
import com.google.api.services.bigquery.model.JobStatistics2;
import com.google.api.services.bigquery.model.QueryRequest;
import com.google.protobuf.ByteString;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** BigQuery's REST methods for jobs. */
final class JobApi {
  private final Environment environment;
  private final Warehouse warehouse;
  private final Jobs jobs;
  private final Map<String, JobReference> byRequestId = new HashMap<>();

  JobApi(Environment environment, Warehouse warehouse, Jobs jobs) {
    this.environment = environment;
    this.warehouse = warehouse;
    this.jobs = jobs;
  }

  void register(HttpService http) {
    String project = "/bigquery/v2/projects/{}";
    http.route(
        "POST",
        project + "/jobs",
        Call.JOB_INSERT,
        request -> Reply.json(jobs.insert(request.path(0), request.json(Job.class))));
    http.route("POST", "/upload" + project + "/jobs", Call.JOB_INSERT, this::upload);
    http.route("GET", project + "/jobs/{}", Call.JOB_GET, request -> Reply.json(poll(request)));
    http.route(
        "POST",
        project + "/jobs/{}/cancel",
        Call.JOB_GET,
        request ->
            Reply.json(
                Map.of(
                    "job",
                    jobs.cancel(request.path(0), request.parameter("location"), request.path(1)))));
    http.route("POST", project + "/queries", Call.JOB_INSERT, this::query);
    http.route(
        "GET", project + "/queries/{}", Call.JOB_GET, request -> results(poll(request), request));
  }

  private Reply upload(Request request) {
    if (!request.parameter("uploadType").equals("multipart")) {
      throw ServiceError.unsupported("a load whose upload is not multipart");
    }
    List<ByteString> parts = request.multipart();
    return Reply.json(
        jobs.insert(
            request.path(0),
            StrictJson.parse(parts.get(0).toStringUtf8(), Job.class),
            parts.get(1)));
  }

  private Job poll(Request request) {
    return jobs.poll(request.path(0), request.parameter("location"), request.path(1));
  }

  private synchronized Reply query(Request request) {
    QueryRequest given = request.json(QueryRequest.class);
    if (given.getMaxResults() != null) {
      request.query().put("maxResults", given.getMaxResults().toString());
    }
    if (given.getFormatOptions() != null) {
      given
          .getFormatOptions()
          .forEach((name, value) -> request.query().put("formatOptions." + name, value.toString()));
    }
    JobReference earlier = byRequestId.get(given.getRequestId());
    if (earlier != null) {
      return results(
          jobs.poll(earlier.getProjectId(), earlier.getLocation(), earlier.getJobId()), request);
    }
    var query =
        new JobConfigurationQuery()
            .setQuery(given.getQuery())
            .setUseLegacySql(given.getUseLegacySql())
            .setDefaultDataset(given.getDefaultDataset())
            .setQueryParameters(given.getQueryParameters())
            .setMaximumBytesBilled(given.getMaximumBytesBilled());
    Job job =
        jobs.insert(
            request.path(0),
            new Job()
                .setJobReference(new JobReference().setLocation(given.getLocation()))
                .setConfiguration(
                    new JobConfiguration()
                        .setQuery(query)
                        .setDryRun(given.getDryRun())
                        .setLabels(given.getLabels())));
    if (given.getRequestId() != null && job.getId() != null) {
      byRequestId.put(given.getRequestId(), job.getJobReference());
    }
    return results(job, request);
  }

  private Reply results(Job job, Request request) {
    JobConfigurationQuery query = job.getConfiguration().getQuery();
    if (query == null) {
      throw ServiceError.invalid("Job " + job.getId() + " is not a query job.");
    }
    jobs.throwIfFailed(job);
    boolean done = job.getStatus().getState().equals("DONE");
    var reply =
        new GenericJson().set("jobReference", job.getJobReference()).set("jobComplete", done);
    if (done) {
      JobStatistics2 statistics = job.getStatistics().getQuery();
      reply
          .set("totalBytesProcessed", Objects.toString(statistics.getTotalBytesProcessed(), null))
          .set("cacheHit", false)
          .set("schema", statistics.getSchema());
      if (statistics.getSchema() != null && query.getDestinationTable() != null) {
        reply.putAll(
            RowPages.page(
                warehouse.table(TableName.of(query.getDestinationTable())).rows(),
                request,
                environment.quotas()));
      }
    }
    return Reply.json(reply);
  }
}
