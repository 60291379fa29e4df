package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import java.util.List;
import java.util.Map;

/** Reads an untyped object of a request. A list or flag that is absent is empty or false. */
record Fields(Map<String, Value> values) {
  Fields(Struct struct) {
    this(struct.getFieldsMap());
  }

  String text(String name) {
    return declared(values, name, "The required field").getStringValue();
  }

  int number(String name) {
    return (int) declared(values, name, "The required field").getNumberValue();
  }

  Fields object(String name) {
    return new Fields(declared(values, name, "The required field").getStructValue());
  }

  boolean flag(String name) {
    return values.getOrDefault(name, Value.getDefaultInstance()).getBoolValue();
  }

  List<Value> list(String name) {
    return values.getOrDefault(name, Value.getDefaultInstance()).getListValue().getValuesList();
  }

  List<String> texts(String name) {
    return list(name).stream().map(Value::getStringValue).toList();
  }

  List<Double> numbers(String name) {
    return list(name).stream().map(Value::getNumberValue).toList();
  }
}
