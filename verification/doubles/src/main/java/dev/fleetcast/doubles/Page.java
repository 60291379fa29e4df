package dev.fleetcast.doubles;

import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import org.jspecify.annotations.Nullable;

/** One page of a listing. Its token is the last name, so deleting while listing skips nothing. */
record Page(List<Object> items, @Nullable String nextToken) {
  static Page of(NavigableMap<String, Object> byName, Request request, Quotas quotas) {
    int most = quotas.get(Limit.ITEMS_PER_PAGE);
    long size = Math.max(1, Math.min(most, request.number("maxResults", most)));
    var rest = byName.tailMap(request.parameter("pageToken"), false);
    var entries = rest.entrySet().stream().limit(size).toList();
    return new Page(
        entries.stream().map(Map.Entry::getValue).toList(),
        rest.size() > size ? entries.get(entries.size() - 1).getKey() : null);
  }

  /** The services leave empty lists out of their replies. */
  static <T> @Nullable List<T> orAbsent(List<T> list) {
    return list.isEmpty() ? null : list;
  }
}
