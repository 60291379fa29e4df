package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.cloud.aiplatform.v1.PipelineJob;
import com.google.protobuf.Message;
import com.google.protobuf.Timestamp;
import com.google.protobuf.util.Timestamps;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A list request's filter, in the AIP-160 grammar, where OR binds tighter than AND. */
final class ListFilter {
  private static final Pattern COMPARISON =
      Pattern.compile(
          "([\\w.-]+)\\s*(!=|<=|>=|[=<>:])\\s*(?:\"((?:[^\"\\\\]|\\\\.)*+)\"|([\\w*-]+))");

  private final String text;
  private final Set<String> fields;
  private String rest;

  private ListFilter(String text, Set<String> fields) {
    this.text = text;
    this.fields = fields;
    rest = text.strip();
  }

  static Predicate<Message> parse(String text, Set<String> fields) {
    if (text.isBlank()) {
      return resource -> true;
    }
    var parser = new ListFilter(text, fields);
    Predicate<Message> filter = parser.conjunction();
    parser.expect(parser.rest.isEmpty(), "AND or OR");
    return filter;
  }

  private Predicate<Message> conjunction() {
    Predicate<Message> first = disjunction();
    return take("AND ") ? first.and(conjunction()) : first;
  }

  private Predicate<Message> disjunction() {
    Predicate<Message> first = term();
    return take("OR ") ? first.or(disjunction()) : first;
  }

  private Predicate<Message> term() {
    if (take("NOT ")) {
      return term().negate();
    }
    if (take("(")) {
      Predicate<Message> inner = conjunction();
      expect(take(")"), "a closing bracket");
      return inner;
    }
    Matcher parts = COMPARISON.matcher(rest);
    expect(parts.lookingAt(), "a comparison");
    String field = parts.group(1);
    String operator = parts.group(2);
    String value =
        parts.group(3) == null ? parts.group(4) : parts.group(3).replaceAll("\\\\(.)", "$1");
    expect(fields.contains(field.replaceFirst("^labels\\..+", "labels")), "one of " + fields);
    expect(field.endsWith("_time") || !operator.matches("[<>]=?"), "=, != or :");
    take(parts.group());
    if (field.endsWith("_time") && !operator.equals(":")) {
      return timeComparison(field, operator, value);
    }
    String pattern =
        operator.equals(":") ? Pattern.quote(value).replace("*", "\\E.*\\Q") : Pattern.quote(value);
    return resource ->
        valueOf(resource, field).filter(actual -> actual.matches("(?s)" + pattern)).isPresent()
            != operator.equals("!=");
  }

  private static Predicate<Message> timeComparison(String field, String operator, String value) {
    Timestamp bound = Protos.parse('"' + value + '"', Timestamp.newBuilder()).build();
    return resource -> {
      int order = Timestamps.compare((Timestamp) Protos.field(resource, field), bound);
      boolean holds =
          operator.equals("!=")
              ? order != 0
              : operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
      return holds && valueOf(resource, field).isPresent();
    };
  }

  private static Optional<String> valueOf(Message resource, String field) {
    if (field.startsWith("labels.")) {
      String key = field.substring("labels.".length());
      return ((List<?>) Protos.field(resource, "labels"))
          .stream()
              .map(Message.class::cast)
              .filter(label -> Protos.text(label, "key").equals(key))
              .map(label -> Protos.text(label, "value"))
              .findAny();
    }
    String value =
        switch (field) {
          case "pipeline_job_user_id" -> Location.id(Protos.text(resource, "name"));
          case "pipeline_name" ->
              Location.id(((PipelineJob) resource).getJobDetail().getPipelineContext().getName());
          default -> Protos.text(resource, field);
        };
    return Optional.of(value).filter(present -> !present.isEmpty());
  }

  private boolean take(String token) {
    boolean next = rest.startsWith(token);
    rest = next ? rest.substring(token.length()).strip() : rest;
    return next;
  }

  private void expect(boolean found, String what) {
    require(found, "Invalid filter '" + text + "': expected " + what + " at '" + rest + "'.");
  }
}
