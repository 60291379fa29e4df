package dev.fleetcast.doubles;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.api.client.json.GenericJson;
import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;

/** An HTTP request, with its body unzipped and any method override applied. */
public record Request(
    String method,
    String rawPath,
    Map<String, String> query,
    com.sun.net.httpserver.Headers headers,
    ByteString body,
    List<String> pathValues) {
  static Request read(HttpExchange exchange) throws IOException {
    var headers = exchange.getRequestHeaders();
    ByteString body = ByteString.readFrom(exchange.getRequestBody());
    if ("gzip".equals(headers.getFirst("Content-Encoding")) && !body.isEmpty()) {
      body = ByteString.readFrom(new GZIPInputStream(body.newInput()));
    }
    String method =
        requireNonNullElse(headers.getFirst("X-HTTP-Method-Override"), exchange.getRequestMethod());
    // A GET whose address is too long arrives as a POST with its parameters in the body.
    String parameters =
        method.equals("GET") && !body.isEmpty()
            ? body.toStringUtf8()
            : requireNonNullElse(exchange.getRequestURI().getRawQuery(), "");
    Map<String, String> query = new HashMap<>();
    for (String pair : Splitter.on('&').omitEmptyStrings().split(parameters)) {
      String[] sides = pair.split("=", 2);
      query.merge(
          URLDecoder.decode(sides[0], UTF_8),
          sides.length == 1 ? "" : URLDecoder.decode(sides[1], UTF_8),
          (earlier, repeated) -> earlier + "," + repeated);
    }
    return new Request(
        method, exchange.getRequestURI().getRawPath(), query, headers, body, List.of());
  }

  Request matched(Matcher path) {
    return new Request(
        method,
        rawPath,
        query,
        headers,
        body,
        IntStream.rangeClosed(1, path.groupCount())
            .mapToObj(group -> URLDecoder.decode(path.group(group).replace("+", "%2B"), UTF_8))
            .toList());
  }

  /** The two parts of a multipart upload: its resource, then its content. */
  List<ByteString> multipart() {
    String boundary = header("Content-Type").replaceAll(".*boundary=\"?([^\";]+).*", "$1");
    // Latin-1 maps bytes to characters one to one, so binary content survives the split.
    List<ByteString> parts =
        Splitter.on("\r\n--" + boundary)
            .splitToStream("\r\n" + body().toString(ISO_8859_1))
            .skip(1)
            .filter(part -> part.contains("\r\n\r\n"))
            .map(
                part ->
                    ByteString.copyFrom(part.substring(part.indexOf("\r\n\r\n") + 4), ISO_8859_1))
            .toList();
    if (parts.size() != 2) {
      throw ServiceError.invalid("Invalid multipart request with " + parts.size() + " mime parts.");
    }
    return parts;
  }

  public String path(int index) {
    return pathValues.get(index);
  }

  public String parameter(String name) {
    return query.getOrDefault(name, "");
  }

  String header(String name) {
    return requireNonNullElse(headers.getFirst(name), "");
  }

  long number(String name, long absent) {
    try {
      return parameter(name).isEmpty() ? absent : Long.parseLong(parameter(name));
    } catch (NumberFormatException e) {
      throw ServiceError.invalid("Invalid value for " + name + ": " + parameter(name));
    }
  }

  <T extends GenericJson> T json(Class<T> type) {
    return StrictJson.parse(body.toStringUtf8(), type);
  }
}
