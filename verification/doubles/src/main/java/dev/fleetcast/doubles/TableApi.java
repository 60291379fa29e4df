package dev.fleetcast.doubles;

import com.google.api.client.json.GenericJson;
import com.google.api.services.bigquery.model.Dataset;
import com.google.api.services.bigquery.model.Table;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** BigQuery's REST methods for datasets, tables, their rows and their row access policies. */
final class TableApi {
  private final Environment environment;
  private final Permissions permissions;
  private final Warehouse warehouse;
  private final TableWriter writer;

  TableApi(Environment environment, Warehouse warehouse) {
    this.environment = environment;
    this.warehouse = warehouse;
    permissions = environment.permissions();
    writer = new TableWriter(environment, warehouse);
  }

  void register(HttpService http) {
    String datasets = "/bigquery/v2/projects/{}/datasets";
    String table = datasets + "/{}/tables/{}";
    http.route(
        "POST",
        datasets,
        Call.DATASET_INSERT,
        request -> {
          permissions.checkProject("bigquery.datasets.create", request.path(0));
          return Reply.json(warehouse.createDataset(request.path(0), request.json(Dataset.class)));
        });
    http.route(
        "GET",
        datasets + "/{}",
        Call.DATASET_GET,
        request -> {
          permissions.checkDataset("bigquery.datasets.get", request.path(0), request.path(1));
          return Reply.json(warehouse.dataset(request.path(0), request.path(1)));
        });
    http.route("GET", datasets + "/{}/tables", Call.TABLE_GET, this::list);
    http.route("POST", datasets + "/{}/tables", Call.TABLE_INSERT, this::insert);
    http.route(
        "GET",
        table,
        Call.TABLE_GET,
        request -> Reply.json(table(request, "bigquery.tables.get").resource()));
    http.route("PATCH", table, Call.TABLE_UPDATE, this::update);
    http.route("PUT", table, Call.TABLE_UPDATE, this::update);
    http.route(
        "DELETE",
        table,
        Call.TABLE_DELETE,
        request -> {
          warehouse.delete(table(request, "bigquery.tables.delete").name());
          return Reply.NO_CONTENT;
        });
    http.route("GET", table + "/data", Call.TABLE_GET, this::data);
    http.route("GET", table + "/rowAccessPolicies", Call.TABLE_GET, this::rowPolicies);
  }

  private StoredTable table(Request request, String permission) {
    var name = new TableName(request.path(0), request.path(1), request.path(2));
    permissions.checkTable(permission, name);
    return warehouse.table(name);
  }

  private Reply insert(Request request) {
    Table definition = request.json(Table.class);
    TableName name = TableName.of(definition.getTableReference());
    if (!name.project().equals(request.path(0)) || !name.dataset().equals(request.path(1))) {
      throw ServiceError.invalid(
          "The table reference " + name + " does not match the request's path.");
    }
    synchronized (warehouse) {
      warehouse.checkAbsent(name);
      return Reply.json(writer.define(name, definition, new Rows(List.of(), List.of())).resource());
    }
  }

  private Reply update(Request request) {
    synchronized (warehouse) {
      StoredTable old = table(request, "bigquery.tables.update");
      if (!request.header("If-Match").isEmpty()
          && !request.header("If-Match").equals(old.resource().getEtag())) {
        throw new ServiceError(412, "conditionNotMet", "Precondition check failed.");
      }
      Table next = request.json(Table.class);
      if (request.method().equals("PATCH")) {
        next =
            StrictJson.parse(
                StrictJson.merge(
                        StrictJson.tree(StrictJson.write(old.metadata())),
                        StrictJson.tree(request.body().toStringUtf8()))
                    .toString(),
                Table.class);
      }
      return Reply.json(writer.update(old, next).resource());
    }
  }

  private Reply list(Request request) {
    permissions.checkDataset("bigquery.tables.list", request.path(0), request.path(1));
    NavigableMap<String, Object> tables = new TreeMap<>();
    for (StoredTable table : warehouse.list(request.path(0), request.path(1))) {
      var summary =
          new GenericJson()
              .set("id", table.name().toString())
              .set("type", table.type())
              .set("creationTime", table.metadata().getCreationTime().toString())
              .set("expirationTime", Objects.toString(table.metadata().getExpirationTime(), null));
      Stream.of("tableReference", "labels", "timePartitioning", "clustering")
          .forEach(field -> summary.set(field, table.metadata().get(field)));
      tables.put(table.name().table(), summary);
    }
    Page page = Page.of(tables, request, environment.quotas());
    return Reply.json(
        new GenericJson()
            .set("tables", Page.orAbsent(page.items()))
            .set("nextPageToken", page.nextToken())
            .set("totalItems", tables.size()));
  }

  private Reply data(Request request) {
    StoredTable table = table(request, "bigquery.tables.getData");
    if (table.isView() || table.isExternal()) {
      throw ServiceError.invalid("Cannot list a table of type " + table.type() + ".");
    }
    if (request.query().containsKey("selectedFields")) {
      throw ServiceError.unsupported("selectedFields in tabledata.list");
    }
    warehouse.checkColumnAccess(table, table.rows().names());
    return Reply.json(
        RowPages.page(warehouse.visibleRows(table, null), request, environment.quotas()));
  }

  private Reply rowPolicies(Request request) {
    StoredTable table = table(request, "bigquery.rowAccessPolicies.list");
    var policies =
        IntStream.range(0, table.rowPolicies().size())
            .mapToObj(
                i ->
                    Map.of(
                        "filterPredicate",
                        table.rowPolicies().get(i),
                        "rowAccessPolicyReference",
                        table.name().reference().set("policyId", "policy_" + i)))
            .toList();
    return Reply.json(new GenericJson().set("rowAccessPolicies", Page.orAbsent(policies)));
  }
}
