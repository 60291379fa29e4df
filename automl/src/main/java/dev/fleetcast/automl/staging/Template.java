package dev.fleetcast.automl.staging;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.commons.text.StringSubstitutor;

/** SQL with {@code ${name}} holes. What fills a hole is never searched for more. */
public final class Template {
  private final String sql;
  private final Map<String, Object> values = new HashMap<>();

  private Template(String sql) {
    this.sql = sql;
  }

  public static Template of(String sql) {
    return new Template(sql);
  }

  /** Takes SQL, or a number. */
  public Template with(String hole, Object value) {
    values.put(hole, value);
    return this;
  }

  /** Continues a list: each item comes after a comma. */
  public <T> Template withMore(String hole, Collection<T> items, Function<T, String> item) {
    return with(
        hole, items.stream().map(each -> ", " + item.apply(each)).collect(Collectors.joining()));
  }

  public String fill() {
    return new StringSubstitutor(values)
        .setDisableSubstitutionInValues(true)
        .setEnableUndefinedVariableException(true)
        .replace(sql);
  }
}
