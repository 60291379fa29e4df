package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import dev.fleetcast.doubles.CloudDouble;
import dev.fleetcast.doubles.Rows;
import dev.fleetcast.doubles.ServiceError;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** A BigQuery table as the forecasting service reads it, and the documented rules for training. */
final class Panel {
  private static final int MOST_STEPS = 3_000;
  private static final Set<String> SPLITS = Set.of("TRAIN", "VALIDATE", "TEST");

  private final Rows rows;
  private final List<String> names;
  private final Recipe.Columns columns;

  /** By id, each in order of time. */
  final Map<String, List<List<Object>>> series = new TreeMap<>();

  Panel(CloudDouble cloud, String uri, Recipe.Columns columns, Location location) {
    this.columns = columns;
    require(uri.matches("bq://[^.]+\\.\\w+\\.[^.]+"), "'" + uri + "' is not a BigQuery table.");
    String table = uri.substring("bq://".length());
    checkPlace(cloud, table.substring(0, table.lastIndexOf('.')), location);
    try {
      rows = cloud.rows(table);
    } catch (ServiceError e) {
      throw Refusal.invalid(String.valueOf(e.getMessage()));
    }
    names = rows.names();
    require(
        names.containsAll(columns.features()) && names.contains(columns.id()),
        uri + " has the columns " + names + ", which lack some of " + columns);
    require(
        rows.type(columns.time()).equals("TIMESTAMP"), "The double reads only TIMESTAMP times.");
    for (List<Object> row : rows.values()) {
      require(
          cell(row, columns.id()) != null && cell(row, columns.time()) != null,
          "Every row needs an id and a time.");
      series.computeIfAbsent(cell(row, columns.id()).toString(), id -> new ArrayList<>()).add(row);
    }
    series.values().forEach(each -> each.sort(Comparator.comparing(this::time)));
  }

  static void checkPlace(CloudDouble cloud, String dataset, Location location) {
    String place;
    try {
      place = cloud.location(dataset);
    } catch (ServiceError e) {
      throw Refusal.invalid(String.valueOf(e.getMessage()));
    }
    require(
        place.equalsIgnoreCase(location.region())
            || (place.equals("US") && location.region().matches("(us|\\w+america)-.*")),
        "The dataset " + dataset + " is in " + place + ", not in " + location.region());
  }

  Object cell(List<Object> row, String column) {
    return row.get(names.indexOf(column));
  }

  Instant time(List<Object> row) {
    return (Instant) cell(row, columns.time());
  }

  /** Each column's type. */
  Map<String, String> schema() {
    Map<String, String> schema = new LinkedHashMap<>();
    names.forEach(name -> schema.put(name, rows.type(name)));
    return schema;
  }

  /** The distances between neighbouring rows, such as {@code 1440 minutes} or {@code 1 months}. */
  Set<String> steps(List<List<Object>> one) {
    Set<String> steps = new HashSet<>();
    for (int i = 1; i < one.size(); i++) {
      ZonedDateTime from = time(one.get(i - 1)).atZone(ZoneOffset.UTC);
      ZonedDateTime to = time(one.get(i)).atZone(ZoneOffset.UTC);
      long months = ChronoUnit.MONTHS.between(from, to);
      steps.add(
          months > 0 && from.plusMonths(months).equals(to)
              ? months + " months"
              : Duration.between(from, to).toMinutes() + " minutes");
    }
    return steps;
  }

  /** Returns the one step of all series. */
  String checkForTraining(int horizon, int mostColumns) {
    require(rows.size() >= 1_000, "The data has " + rows.size() + " rows, and needs 1,000.");
    require(names.size() >= 3 && names.size() <= mostColumns, "Too few or too many columns.");
    names.forEach(
        name -> require(name.matches("[A-Za-z0-9]\\w*"), "Invalid column name '" + name + "'."));
    require(rows.type(columns.target()).matches("FLOAT64|INT64"), "The target must be numeric.");
    require(rows.column(columns.target()).stream().allMatch(Objects::nonNull), "A target is NULL.");
    require(names.contains(columns.split()), "The split column is missing.");
    require(
        new HashSet<>(rows.column(columns.split())).equals(SPLITS),
        "The split column must hold each of " + SPLITS + ", and nothing else.");
    Set<String> steps = new HashSet<>();
    series.forEach(
        (id, one) -> {
          require(one.size() <= MOST_STEPS, "Series " + id + " has over 3,000 time steps.");
          steps.addAll(steps(one));
          for (String attribute : columns.attributes()) {
            require(
                one.stream().map(row -> cell(row, attribute)).distinct().count() == 1,
                "The attribute " + attribute + " varies in series " + id);
          }
        });
    require(steps.size() == 1, "The rows are not evenly spaced: " + steps);
    for (String split : SPLITS) {
      require(
          series.values().stream()
              .anyMatch(
                  one ->
                      one.stream().filter(row -> split.equals(cell(row, columns.split()))).count()
                          >= horizon),
          "No window fits in the split " + split);
    }
    return steps.iterator().next();
  }
}
