package dev.fleetcast.engine.registry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The registry's views, written once in GoogleSQL for every registry. */
public final class Views {
  private static final Pattern HEADING = Pattern.compile("(?m)^-- view (\\w+)$");
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(\\w+)}");

  private Views() {}

  /**
   * Each view's query by name, after those that it uses.
   *
   * @param qualify writes the name of a table or view as this registry needs it
   */
  public static Map<String, String> definitions(UnaryOperator<String> qualify) {
    String script =
        REFERENCE
            .matcher(script())
            .replaceAll(name -> Matcher.quoteReplacement(qualify.apply(name.group(1))));
    String[] queries = HEADING.split(script, -1);
    Map<String, String> views = new LinkedHashMap<>();
    HEADING
        .matcher(script)
        .results()
        .forEach(heading -> views.put(heading.group(1), queries[views.size() + 1].strip()));
    return views;
  }

  private static String script() {
    try (InputStream in = requireNonNull(Views.class.getResourceAsStream("views.sql"))) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
