package dev.fleetcast.doubles;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Map;

/** An HTTP response. */
public record Reply(int status, Map<String, String> headers, ByteString body) {
  static final Reply NO_CONTENT = new Reply(204, Map.of(), ByteString.EMPTY);

  static Reply json(Object model) {
    return json(200, model);
  }

  static Reply error(ServiceError error) {
    var detail = Map.of("message", error.text(), "domain", "global", "reason", error.reason());
    return json(
        error.status(),
        Map.of(
            "error",
            Map.of("code", error.status(), "message", error.text(), "errors", List.of(detail))));
  }

  private static Reply json(int status, Object model) {
    return jsonText(status, StrictJson.write(model));
  }

  public static Reply jsonText(int status, String json) {
    return new Reply(
        status,
        Map.of("Content-Type", "application/json; charset=UTF-8"),
        ByteString.copyFromUtf8(json));
  }
}
