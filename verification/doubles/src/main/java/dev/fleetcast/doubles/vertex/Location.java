package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.common.base.Strings;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A project and region. Clients may name the project by id, but replies name it by number. */
record Location(String project, String number, String region) {
  private static final Pattern PREFIX =
      Pattern.compile("projects/([a-z0-9][a-z0-9.:-]*)/locations/([a-z]+-[a-z]+\\d+)(/.+)?");
  private static final Map<String, String> IDS_BY_NUMBER = new ConcurrentHashMap<>();

  /** Of a parent, or of any resource below one. */
  static Location of(String name) {
    Matcher parts = parts(name);
    String project = IDS_BY_NUMBER.getOrDefault(parts.group(1), parts.group(1));
    String number =
        project.matches("\\d+") ? project : "1" + Integer.toUnsignedString(project.hashCode());
    IDS_BY_NUMBER.put(number, project);
    return new Location(project, number, parts.group(2));
  }

  static String canonical(String name) {
    return of(name).name() + Strings.nullToEmpty(parts(name).group(3));
  }

  static String id(String name) {
    return name.substring(name.lastIndexOf('/') + 1);
  }

  String name() {
    return "projects/" + number + "/locations/" + region;
  }

  private static Matcher parts(String name) {
    Matcher parts = PREFIX.matcher(name);
    require(
        parts.matches(), "'" + name + "' does not start with projects/PROJECT/locations/REGION.");
    return parts;
  }
}
