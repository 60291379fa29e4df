package dev.fleetcast.doubles;

import static java.util.Objects.requireNonNullElse;

import com.google.api.services.bigquery.model.DatasetReference;
import com.google.zetasql.ZetaSQLType.TypeProto;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An analysed statement, with each table that it names resolved to a version or a view's plan. */
final class QueryPlan {
  /** What a statement runs in. A null location is that of the first dataset named. */
  record Scope(
      String project,
      @Nullable DatasetReference defaultDataset,
      @Nullable String location,
      Rows parameters,
      Instant now,
      int viewDepth) {
    static Scope of(String project, Instant now) {
      return new Scope(project, null, null, new Rows(List.of(), List.of(List.of())), now, 0);
    }

    TableName resolve(String path) {
      return path.contains(".") || defaultDataset == null
          ? TableName.parse(path, project)
          : new TableName(
              requireNonNullElse(defaultDataset.getProjectId(), project),
              defaultDataset.getDatasetId(),
              path);
    }
  }

  private record Source(
      String id,
      StoredTable table,
      @Nullable Instant snapshot,
      Rows rows,
      @Nullable QueryPlan view,
      List<SqlNode> mentions) {}

  private static final int MAX_VIEW_DEPTH = 16;

  final SqlText text;
  final SqlNode resolved;
  final Scope scope;
  private final Warehouse warehouse;
  private final Permissions permissions;
  private final Map<TableName, Source> sources = new LinkedHashMap<>();
  private @Nullable String location;

  QueryPlan(String sql, Scope scope, Warehouse warehouse, Permissions permissions) {
    this.scope = scope;
    this.warehouse = warehouse;
    this.permissions = permissions;
    location = scope.location();
    text = new SqlText(sql, scope.now());
    if (!text.root.kind().matches("AST(Query|CreateTable|CreateView|Drop)Statement")) {
      throw ServiceError.unsupported(text.root.kind().substring("AST".length()));
    }
    Set<String> tables = ZetaSql.tableNames(sql);
    for (SqlNode mention : text.root.all("ASTTablePathExpression")) {
      if (mention.has("path_expr") && tables.contains(mention.child("path_expr").path())) {
        addSource(mention);
      }
    }
    ZetaSql engine = engine();
    for (Source source : sources.values()) {
      engine.table(source.id(), source.rows().columns);
      substitute(source, source.id());
    }
    resolved = engine.analyse(text.render(text.root));
    sources
        .values()
        .forEach(
            source ->
                warehouse.checkColumnAccess(source.table(), usedColumns(resolved, source.id())));
  }

  /** The plan of a view's definition, which sees neither a default dataset nor parameters. */
  static QueryPlan ofView(
      String sql,
      TableName view,
      Instant now,
      int depth,
      Warehouse warehouse,
      Permissions permissions) {
    if (depth > MAX_VIEW_DEPTH) {
      throw ServiceError.invalidQuery(
          "Too many nested views, or a view that refers to itself: " + view);
    }
    var plan =
        new QueryPlan(
            sql,
            new Scope(
                view.project(),
                null,
                warehouse.location(view),
                Scope.of(view.project(), now).parameters(),
                now,
                depth),
            warehouse,
            permissions);
    if (!plan.isQuery()) {
      throw ServiceError.invalid("Only SELECT statements are allowed in view queries.");
    }
    return plan;
  }

  static Set<String> usedColumns(SqlNode resolved, String table) {
    return resolved.all("ResolvedTableScan").stream()
        .filter(scan -> scan.child("table").text("name").equals(table))
        .flatMap(scan -> scan.children("column_list").stream())
        .map(column -> column.text("name"))
        .collect(Collectors.toSet());
  }

  boolean isQuery() {
    return text.root.is("ASTQueryStatement");
  }

  String location() {
    return requireNonNullElse(location, "US");
  }

  /** The tables that hold the rows, which for a view are those under it. */
  List<StoredTable> baseTables() {
    return sources.values().stream()
        .flatMap(
            source ->
                source.view() == null
                    ? Stream.of(source.table())
                    : source.view().baseTables().stream())
        .distinct()
        .toList();
  }

  /** A job sees only the datasets of its own location. */
  void enter(TableName table) {
    String actual = warehouse.location(table);
    if (location != null && !location.equals(actual)) {
      throw ServiceError.notFound(
          "Dataset "
              + table.project()
              + ":"
              + table.dataset()
              + " was not found in location "
              + location);
    }
    location = actual;
  }

  List<Column> columns() {
    List<Column> columns = new ArrayList<>();
    int unnamed = 0;
    for (SqlNode output : resolved.children("output_column_list")) {
      String name =
          output.text("name").startsWith("$") ? "f" + unnamed++ + "_" : output.text("name");
      if (Column.indexOf(columns, name) >= 0) {
        throw ServiceError.invalidQuery(
            "Duplicate column names in the result are not supported. Found duplicate(s): " + name);
      }
      columns.add(
          SqlValues.column(name, (TypeProto) output.child("column").child("type").message()));
    }
    return columns;
  }

  long bytesProcessed() {
    return sources.values().stream()
        .mapToLong(
            source ->
                source.view() != null
                    ? source.view().bytesProcessed()
                    : usedColumns(resolved, source.id()).stream()
                        .mapToLong(
                            column ->
                                source.rows().bytes(Column.indexOf(source.rows().columns, column)))
                        .sum())
        .sum();
  }

  /** Evaluates the statement's query. */
  Rows evaluate() {
    ZetaSql engine = engine();
    for (Source source : sources.values()) {
      Rows rows = source.view() == null ? source.rows() : source.view().evaluate();
      substitute(
          source,
          PackedTable.bind(
              engine, source.id(), source.table(), rows, usedColumns(resolved, source.id())));
    }
    return new Rows(columns(), engine.evaluate(text.render(text.root.child("query"))).values());
  }

  private ZetaSql engine() {
    var engine = new ZetaSql();
    Rows parameters = scope.parameters();
    for (int i = 0; i < parameters.columns.size(); i++) {
      engine.parameter(parameters.columns.get(i), parameters.values().get(0).get(i));
    }
    return engine;
  }

  private void addSource(SqlNode mention) {
    TableName name = scope.resolve(mention.child("path_expr").path());
    if (name.dotted().contains("INFORMATION_SCHEMA")) {
      throw ServiceError.unsupported("INFORMATION_SCHEMA");
    }
    permissions.checkTable("bigquery.tables.getData", name);
    enter(name);
    StoredTable table = warehouse.find(name);
    if (table == null) {
      throw ServiceError.notFound("Table " + name + " was not found in location " + location);
    }
    Instant snapshot =
        mention.has("for_system_time") ? snapshot(mention.child("for_system_time")) : null;
    Source source = sources.get(name);
    if (source == null) {
      Rows rows = warehouse.visibleRows(table, snapshot);
      QueryPlan view =
          table.isView()
              ? ofView(
                  table.metadata().getView().getQuery(),
                  name,
                  scope.now(),
                  scope.viewDepth() + 1,
                  warehouse,
                  permissions)
              : null;
      source =
          new Source(
              "_table" + sources.size(),
              table,
              snapshot,
              view == null ? rows : new Rows(view.columns(), List.of()),
              view,
              new ArrayList<>());
      sources.put(name, source);
    } else if (!Objects.equals(source.snapshot(), snapshot)) {
      throw twoInstants(name);
    }
    source.mentions().add(mention);
  }

  static ServiceError twoInstants(TableName table) {
    return ServiceError.invalidQuery(
        "A statement cannot refer to table " + table + " at more than one point in time.");
  }

  private Instant snapshot(SqlNode clause) {
    if (!clause.all("ASTQuery").isEmpty()) {
      throw ServiceError.invalidQuery(
          "FOR SYSTEM_TIME AS OF must be a constant expression, with no subquery.");
    }
    // The documented default zone of this clause; COALESCE coerces a literal as the clause does.
    Object time =
        engine()
            .timeZone("America/Los_Angeles")
            .evaluate(
                "SELECT COALESCE("
                    + text.render(clause.child("expression"))
                    + ", CAST(NULL AS TIMESTAMP))")
            .values()
            .get(0)
            .get(0);
    if (!(time instanceof Instant instant)) {
      throw ServiceError.invalidQuery("FOR SYSTEM_TIME AS OF cannot be NULL.");
    }
    text.replace(clause, "");
    return instant;
  }

  private void substitute(Source source, String replacement) {
    for (SqlNode mention : source.mentions()) {
      text.replace(
          mention.child("path_expr"),
          " "
              + replacement
              + (mention.has("alias")
                  ? " "
                  : " AS " + ZetaSql.quote(source.table().name().table()) + " "));
    }
  }
}
