package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.api.FieldBehavior;
import com.google.api.FieldBehaviorProto;
import com.google.gson.Gson;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.MessageOrBuilder;
import com.google.protobuf.Timestamp;
import com.google.protobuf.Value;
import com.google.protobuf.util.JsonFormat;
import com.google.protobuf.util.Timestamps;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Strict handling of any message, by its descriptor. */
final class Protos {
  private Protos() {}

  static String json(MessageOrBuilder message) {
    try {
      return JsonFormat.printer().sortingMapKeys().omittingInsignificantWhitespace().print(message);
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException(e);
    }
  }

  static <B extends Message.Builder> B parse(String json, B into) {
    try {
      JsonFormat.parser().merge(json, into);
      return into;
    } catch (InvalidProtocolBufferException e) {
      throw Refusal.invalid("Invalid JSON payload received. " + e.getMessage());
    }
  }

  static Value value(Object plain) {
    return parse(new Gson().toJson(plain), Value.newBuilder()).build();
  }

  static Timestamp timestamp(Instant time) {
    return Timestamps.fromMillis(time.toEpochMilli());
  }

  static Instant instant(Timestamp time) {
    return Instant.ofEpochMilli(Timestamps.toMillis(time));
  }

  /** Refuses unknown fields and enum values, and the absence of fields that the API requires. */
  static void checkFields(Message message) {
    String type = message.getDescriptorForType().getName();
    require(message.getUnknownFields().asMap().isEmpty(), type + " has unknown fields.");
    Map<FieldDescriptor, Object> given = message.getAllFields();
    for (FieldDescriptor field : message.getDescriptorForType().getFields()) {
      Object value = given.get(field);
      require(
          value != null || !has(field, FieldBehavior.REQUIRED),
          "Required field is not set: " + type + "." + field.getName());
      for (Object item : value instanceof List<?> list ? list : Collections.singleton(value)) {
        if (item instanceof Message inner) {
          checkFields(inner);
        } else if (item instanceof EnumValueDescriptor choice) {
          require(choice.getIndex() >= 0, "Unknown value of " + type + "." + field.getName());
        }
      }
    }
  }

  /** The service ignores what a client sends in these. */
  static <B extends Message.Builder> B withoutOutputFields(B resource) {
    resource.getDescriptorForType().getFields().stream()
        .filter(field -> has(field, FieldBehavior.OUTPUT_ONLY))
        .forEach(resource::clearField);
    return resource;
  }

  static boolean has(FieldDescriptor field, FieldBehavior behavior) {
    return field.getOptions().getExtension(FieldBehaviorProto.fieldBehavior).contains(behavior);
  }

  static Object field(Message message, String name) {
    return message.getField(message.getDescriptorForType().findFieldByName(name));
  }

  /** A text field, or "" if this type of message has none of the name. */
  static String text(Message message, String name) {
    return message.getDescriptorForType().findFieldByName(name) == null
        ? ""
        : field(message, name).toString();
  }
}
