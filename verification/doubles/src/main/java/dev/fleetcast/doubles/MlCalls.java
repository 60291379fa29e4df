package dev.fleetcast.doubles;

import com.google.api.services.bigquery.model.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Answers a statement's calls of BigQuery ML's table functions, which ZetaSQL does not know. */
final class MlCalls {
  private final Warehouse warehouse;
  private final Permissions permissions;
  private final QueryPlan.Scope scope;
  private final SqlText text;

  MlCalls(Warehouse warehouse, Permissions permissions, QueryPlan.Scope scope, SqlText text) {
    this.warehouse = warehouse;
    this.permissions = permissions;
    this.scope = scope;
    this.text = text;
  }

  /** The statement with a hidden table of results in place of each call. */
  String answered() {
    for (SqlNode call : text.root.all("ASTTVF")) {
      TableName result = new Invocation(call).answer();
      text.replace(
          call,
          ZetaSql.quote(result.dotted())
              + (call.has("alias") ? " " + text.original(call.child("alias")) : ""));
    }
    return text.render(text.root);
  }

  /** One call, with its arguments sorted by kind. */
  private final class Invocation {
    private final String function;
    private final List<String> options = new ArrayList<>();
    private @Nullable TableName model;
    private @Nullable QueryPlan input;

    Invocation(SqlNode call) {
      function = call.child("name").path().toUpperCase(Locale.ROOT);
      call.children("argument_entries").forEach(this::read);
    }

    private void read(SqlNode argument) {
      if (argument.has("model_clause")) {
        model = scope.resolve(argument.child("model_clause").child("model_path").path());
      } else if (argument.has("table_clause")) {
        input =
            plan(
                "SELECT * FROM "
                    + text.original(argument.child("table_clause").child("table_path")));
      } else {
        SqlNode value = argument.child("expr");
        if (value.is("ASTExpressionSubquery")) {
          input = plan(text.original(value.child("query")));
        } else if (value.is("ASTNamedArgument")) {
          options.add(
              text.original(value.child("expr")) + " AS " + text.original(value.child("name")));
        } else {
          MlOptions.require(
              value.is("ASTStructConstructorWithKeyword"), "Unexpected argument to " + function);
          value.children("fields").forEach(field -> options.add(text.original(field)));
        }
      }
    }

    private QueryPlan plan(String query) {
      return new QueryPlan(query, scope, warehouse, permissions);
    }

    TableName answer() {
      MlOptions given = MlOptions.of(options);
      Rows rows = input == null ? null : input.evaluate();
      Rows result =
          switch (function) {
            case "ML.FORECAST" -> new ArimaForecast(model(), given, rows).forecast();
            case "ML.EXPLAIN_FORECAST" -> new ArimaForecast(model(), given, rows).explained();
            case "ML.ARIMA_EVALUATE" -> {
              given.get("show_all_candidate_models", Boolean.class, false);
              given.refuseOthers();
              yield model().evaluation();
            }
            case "AI.FORECAST" -> AiForecast.of(ServiceError.required(rows, "table"), given);
            default -> throw ServiceError.unsupported("the table function " + function);
          };
      String location =
          model != null
              ? warehouse.location(model)
              : ServiceError.required(input, "table").location();
      TableName name = warehouse.anonymousName(scope.project(), location);
      warehouse.define(
          name,
          new Table().setSchema(Column.schema(result.columns)),
          result,
          scope.now().toEpochMilli());
      return name;
    }

    private ArimaModel model() {
      TableName name = ServiceError.required(model, "MODEL");
      permissions.checkDataset("bigquery.models.getData", name.project(), name.dataset());
      return warehouse.models.get(name).fitted();
    }
  }
}
