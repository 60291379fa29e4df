package dev.fleetcast.doubles;

import java.util.List;
import java.util.Locale;

/** CREATE MODEL. */
final class ModelStatement {
  final TableName target;
  private final SqlText text;

  ModelStatement(SqlText text, QueryPlan.Scope scope) {
    this.text = text;
    target = scope.resolve(text.root.child("name").path());
    MlOptions.require(target.table().matches("\\w{1,1024}"), "Invalid model ID " + target + ".");
    MlOptions.require(
        text.root.has("query") && text.root.has("options_list"),
        "CREATE MODEL needs options and a query.");
    for (SqlNode clause : text.root.all("ASTForSystemTime")) {
      // As users have reported it, whatever the time.
      if (!text.original(clause).toUpperCase(Locale.ROOT).contains("CURRENT_TIMESTAMP")) {
        throw ServiceError.invalid("Invalid snapshot time. Cannot read in the future.");
      }
    }
  }

  /** The query for the training data. */
  String query() {
    return text.original(text.root.child("query"));
  }

  /** Runs the statement, and gives its ddlOperationPerformed. */
  String run(QueryPlan input, Warehouse warehouse, Permissions permissions) {
    permissions.checkDataset("bigquery.models.create", target.project(), target.dataset());
    List<String> options =
        text.root.child("options_list").children("options_entries").stream()
            .map(
                entry ->
                    text.original(entry.child("value"))
                        + " AS "
                        + text.original(entry.child("name")))
            .toList();
    synchronized (warehouse) {
      warehouse.checkAbsent(target);
      boolean exists = warehouse.models.find(target) != null;
      if (exists && text.root.flag("is_if_not_exists")) {
        return "SKIP";
      }
      if (exists && !text.root.flag("is_or_replace")) {
        throw ServiceError.duplicate("Model " + target);
      }
      warehouse.models.create(
          target,
          new ArimaModel(MlOptions.of(options), input.evaluate()),
          warehouse.dataset(target.project(), target.dataset()));
      return exists ? "REPLACE" : "CREATE";
    }
  }
}
