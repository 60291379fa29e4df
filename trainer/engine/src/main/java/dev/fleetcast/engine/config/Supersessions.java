package dev.fleetcast.engine.config;

import dev.fleetcast.engine.InputException;
import dev.fleetcast.engine.Text;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Checks {@code features.supersession_map}. */
final class Supersessions {
  private Supersessions() {}

  /** The map in key order, if every chain of predecessors in it ends. */
  static Map<String, String> checked(Map<String, String> given) {
    Map<String, String> map = new TreeMap<>(given);
    Set<String> ending = new HashSet<>();
    for (String start : map.keySet()) {
      Set<String> chain = new HashSet<>();
      for (String id = start; map.containsKey(id) && !ending.contains(id); id = map.get(id)) {
        if (map.get(id) == null) {
          throw new InputException(
              "features.supersession_map gives "
                  + Text.quote(id)
                  + " no predecessor. Name one, or remove it.");
        }
        if (!chain.add(id)) {
          throw new InputException(
              "features.supersession_map leads from "
                  + Text.quote(id)
                  + " back to itself. Map each new id to the older one that it replaces.");
        }
      }
      ending.addAll(chain);
    }
    return map;
  }
}
