package dev.fleetcast.doubles;

import com.google.common.net.InetAddresses;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A loopback HTTP server that routes requests and injects faults. */
public final class HttpService implements AutoCloseable {
  private record Route(String method, Pattern path, Call call, Function<Request, Reply> handler) {}

  static {
    // Headers and body are separate writes, so Nagle's algorithm would add 40 ms to each reply.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }

  private final List<Route> routes = new CopyOnWriteArrayList<>();
  private final Faults faults;
  private final HttpServer server;

  public HttpService(Faults faults, Executor threads) throws IOException {
    this.faults = faults;
    server = HttpServer.create(freeLoopbackPort(), 256);
    server.setExecutor(threads);
    server.createContext("/", this::serve);
    server.start();
  }

  /** In {@code path}, each {} stands for one segment. */
  public void route(String method, String path, Call call, Function<Request, Reply> handler) {
    routes.add(new Route(method, Pattern.compile(path.replace("{}", "([^/]+)")), call, handler));
  }

  public static InetSocketAddress freeLoopbackPort() {
    return new InetSocketAddress(InetAddresses.forString(CloudDouble.HOST), 0);
  }

  public String endpoint() {
    return "http://" + CloudDouble.HOST + ":" + server.getAddress().getPort();
  }

  @Override
  public void close() {
    server.stop(0);
  }

  private void serve(HttpExchange exchange) throws IOException {
    try (exchange) {
      Reply reply = answer(Request.read(exchange));
      if (reply != null) {
        reply.headers().forEach(exchange.getResponseHeaders()::set);
        exchange.sendResponseHeaders(
            reply.status(), reply.body().isEmpty() ? -1 : reply.body().size());
        reply.body().writeTo(exchange.getResponseBody());
      }
    }
  }

  private @Nullable Reply answer(Request request) {
    for (Route route : routes) {
      Matcher path = route.path().matcher(request.rawPath());
      if (route.method().equals(request.method()) && path.matches()) {
        return answer(route, request.matched(path));
      }
    }
    return Reply.error(ServiceError.unsupported(request.method() + " " + request.rawPath()));
  }

  private @Nullable Reply answer(Route route, Request request) {
    Fault fault = faults.draw(route.call());
    if (fault != null && fault != Fault.LOST_REPLY) {
      return Reply.error(refusal(fault));
    }
    try {
      faults.checkOpen(route.call());
      Reply reply = route.handler().apply(request);
      return fault == null ? reply : null;
    } catch (ServiceError e) {
      return Reply.error(e);
    } catch (RuntimeException e) {
      // Not a 500, which clients would retry and so hide.
      return Reply.error(
          ServiceError.unsupported(
              "this request: " + com.google.common.base.Throwables.getStackTraceAsString(e)));
    }
  }

  private static ServiceError refusal(Fault fault) {
    return switch (fault) {
      case HTTP_429 ->
          new ServiceError(
              429, "rateLimitExceeded", "Too many requests. Please reduce your request rate.");
      case HTTP_500 ->
          new ServiceError(
              500,
              "internalError",
              "An internal error occurred and the request could not be completed.");
      case HTTP_503 ->
          new ServiceError(503, "backendError", "The service is currently unavailable.");
      default ->
          Quotas.rateLimitExceeded(
              "too many api requests per user per method for this user_method.");
    };
  }
}
