package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;
import static dev.fleetcast.doubles.vertex.Refusal.requireState;

import com.google.common.collect.Lists;
import com.google.protobuf.FieldMask;
import com.google.protobuf.Message;
import com.google.protobuf.util.FieldMaskUtil;
import io.grpc.Status;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** One collection of resources, such as the custom jobs, in the order of their creation. */
final class Resources<T extends Message> {
  record Page<T>(List<T> items, String nextToken) {}

  private static final int PAGE_SIZE = 100;
  private static final AtomicLong LAST_ID = new AtomicLong(7_000_000_000_000_000_000L);

  private final String collection;
  private final Set<String> filterFields;
  private final Map<String, T> byName = new LinkedHashMap<>();

  Resources(String collection, String... filterFields) {
    this.collection = collection;
    this.filterFields = Set.of(filterFields);
  }

  /** As long as Vertex's, which do not fit a double. */
  static long newId() {
    return LAST_ID.incrementAndGet();
  }

  String name(String parent, Object id) {
    String location = Location.of(parent).name();
    require(Location.canonical(parent).equals(location), "'" + parent + "' is not a location.");
    return location + "/" + collection + "/" + id;
  }

  synchronized T add(T resource) {
    String name = Protos.text(resource, "name");
    if (byName.putIfAbsent(name, resource) != null) {
      throw Refusal.of(Status.ALREADY_EXISTS, name + " already exists.");
    }
    return resource;
  }

  synchronized T get(String name) {
    T resource = byName.get(Location.canonical(name));
    if (resource == null) {
      throw Refusal.of(Status.NOT_FOUND, name + " does not exist.");
    }
    return resource;
  }

  synchronized T update(String name, UnaryOperator<T> change) {
    T changed = change.apply(get(name));
    byName.put(Location.canonical(name), changed);
    notifyAll();
    return changed;
  }

  /** Deletes a resource, unless it is a job that has not ended. */
  synchronized void delete(String name, Predicate<T> mayGo) {
    requireState(mayGo.test(get(name)), name + " is still running, so it cannot be deleted.");
    byName.remove(Location.canonical(name));
  }

  synchronized List<T> all() {
    return List.copyOf(byName.values());
  }

  synchronized T await(String name, Predicate<T> condition, Duration limit) {
    Waiting.until(this, () -> condition.test(get(name)), limit, name);
    return get(name);
  }

  /** Answers any of the list requests, which share their field names. Newest first by default. */
  Page<T> list(Message request) {
    String prefix = name(Protos.text(request, "parent"), "");
    var filter = ListFilter.parse(Protos.text(request, "filter"), filterFields);
    String order = Protos.text(request, "order_by");
    require(order.matches("|create_time( asc| desc)?"), "The double cannot order by " + order);
    List<T> ordered = order.matches("|.* desc") ? Lists.reverse(all()) : all();
    List<T> found =
        ordered.stream()
            .filter(r -> Protos.text(r, "name").startsWith(prefix))
            .filter(filter)
            .toList();
    String token = Protos.text(request, "page_token");
    require(token.matches("\\d{0,9}"), "Invalid page token " + token);
    int size = (int) Protos.field(request, "page_size");
    int from = Math.min(found.size(), token.isEmpty() ? 0 : Integer.parseInt(token));
    int to = Math.min(found.size(), from + (size > 0 ? Math.min(size, PAGE_SIZE) : PAGE_SIZE));
    return new Page<>(
        found.subList(from, to).stream().map(resource -> masked(resource, request)).toList(),
        to < found.size() ? String.valueOf(to) : "");
  }

  private T masked(T resource, Message request) {
    if (Protos.text(request, "read_mask").isEmpty()) {
      return resource;
    }
    var mask = (FieldMask) Protos.field(request, "read_mask");
    require(FieldMaskUtil.isValid(resource.getDescriptorForType(), mask), "Invalid " + mask);
    return FieldMaskUtil.trim(mask, resource);
  }
}
