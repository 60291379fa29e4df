package dev.fleetcast.doubles;

import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A node of ZetaSQL's parsed or resolved tree, with the protos' inheritance wrappers hidden. */
record SqlNode(Message message) {
  static SqlNode of(Message wrapped) {
    Message message = wrapped;
    while (message.getDescriptorForType().getName().startsWith("Any")) {
      message = (Message) message.getAllFields().values().iterator().next();
    }
    return new SqlNode(message);
  }

  String kind() {
    return message.getDescriptorForType().getName().replace("Proto", "");
  }

  boolean is(String kind) {
    return kind().equals(kind);
  }

  boolean has(String field) {
    return !values(field).isEmpty();
  }

  boolean flag(String field) {
    return values(field).contains(true);
  }

  String text(String field) {
    return values(field).get(0).toString();
  }

  SqlNode child(String field) {
    return children(field).get(0);
  }

  List<SqlNode> children(String field) {
    return values(field).stream().map(value -> of((Message) value)).toList();
  }

  int start() {
    return Integer.parseInt(child("parse_location_range").text("start"));
  }

  int end() {
    return Integer.parseInt(child("parse_location_range").text("end"));
  }

  /** The parts of a path expression, joined by dots. */
  String path() {
    return children("names").stream()
        .map(name -> name.text("id_string"))
        .collect(Collectors.joining("."));
  }

  /** Every node of a kind at or below this one. */
  List<SqlNode> all(String kind) {
    List<SqlNode> found = new ArrayList<>();
    collect(message, kind + "Proto", found);
    return found;
  }

  private static void collect(Object value, String type, List<SqlNode> found) {
    if (value instanceof Message node) {
      if (node.getDescriptorForType().getName().equals(type)) {
        found.add(new SqlNode(node));
      }
      node.getAllFields().values().forEach(child -> collect(child, type, found));
    } else if (value instanceof List<?> list) {
      list.forEach(child -> collect(child, type, found));
    }
  }

  List<?> values(String name) {
    var field = message.getDescriptorForType().findFieldByName(name);
    if (field == null) {
      var parent = message.getDescriptorForType().findFieldByName("parent");
      return parent == null
          ? List.of()
          : new SqlNode((Message) message.getField(parent)).values(name);
    }
    if (field.isRepeated()) {
      return (List<?>) message.getField(field);
    }
    return message.hasField(field) ? List.of(message.getField(field)) : List.of();
  }
}
