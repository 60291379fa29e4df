package dev.fleetcast.engine.config;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A BigQuery table. A resolved config spells it {@code bq://project.dataset.table}. */
public record TableName(String project, String dataset, String table) {
  static final String PROJECT = "(?:[a-z0-9.-]+:)?[a-z0-9][a-z0-9-]*";
  static final String DATASET = "\\w+";

  private static final String SCHEME = "bq://";
  private static final Pattern NAME =
      Pattern.compile(
          "(?:(?:(" + PROJECT + ")[.:])?(" + DATASET + ")\\.)?([\\p{L}\\p{M}\\p{N}_ -]+)");

  /** The table that a resolved config reads, or empty if it reads files. */
  public static Optional<TableName> of(DataConfig data) {
    String source = data.sourceTable();
    return source.startsWith(SCHEME) ? Optional.of(of(source)) : Optional.empty();
  }

  /** The table with this whole name, as {@link #toString} writes it. */
  public static TableName of(String name) {
    return parse(name, CloudConfig.DEFAULTS);
  }

  /** Whether a source that is no existing path means a table, and not a missing file. */
  static boolean isMeant(String source, CloudConfig cloud) {
    Matcher name = NAME.matcher(source);
    return source.startsWith(SCHEME)
        || (name.matches() && (name.group(1) != null || cloud.project() != null));
  }

  static TableName parse(String source, CloudConfig cloud) {
    Matcher name =
        NAME.matcher(source.startsWith(SCHEME) ? source.substring(SCHEME.length()) : source);
    if (name.matches()) {
      String project = name.group(1) != null ? name.group(1) : cloud.project();
      String dataset = name.group(2) != null ? name.group(2) : cloud.dataset();
      if (project != null && dataset != null) {
        return new TableName(project, dataset, name.group(3));
      }
    }
    throw new InputException(
        "The source "
            + Text.quote(source)
            + " is neither a file nor a whole table name. Write project.dataset.table, or set cloud.project and cloud.dataset.");
  }

  /** As a resolved config and Vertex AI spell it. */
  public String uri() {
    return SCHEME + this;
  }

  @Override
  public String toString() {
    return project + "." + dataset + "." + table;
  }
}
