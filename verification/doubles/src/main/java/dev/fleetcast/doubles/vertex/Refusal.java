package dev.fleetcast.doubles.vertex;

import com.google.common.base.Throwables;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.protobuf.StatusProto;
import java.util.Map;
import java.util.TreeSet;

/** The errors with which Vertex AI refuses a request or fails a task. */
final class Refusal {
  private Refusal() {}

  static StatusRuntimeException of(Status status, String message) {
    return status.withDescription(message).asRuntimeException();
  }

  static StatusRuntimeException invalid(String message) {
    return of(Status.INVALID_ARGUMENT, message);
  }

  static void require(boolean holds, String otherwise) {
    if (!holds) {
      throw invalid(otherwise);
    }
  }

  static void requireState(boolean holds, String otherwise) {
    if (!holds) {
      throw of(Status.FAILED_PRECONDITION, otherwise);
    }
  }

  static <T> T declared(Map<String, T> all, String name, String what) {
    T found = all.get(name);
    if (found == null) {
      throw invalid(what + " '" + name + "' is not among " + new TreeSet<>(all.keySet()) + ".");
    }
    return found;
  }

  /** The error that a job or task ends with. */
  static com.google.rpc.Status error(Status status, String message) {
    return StatusProto.fromStatusAndTrailers(status.withDescription(message), null);
  }

  /** A fault in the double is reported as one that no client retries, and so cannot hide. */
  static com.google.rpc.Status error(RuntimeException e) {
    return e instanceof StatusRuntimeException refused
        ? StatusProto.fromStatusAndTrailers(refused.getStatus(), refused.getTrailers())
        : error(Status.UNIMPLEMENTED, "The double failed: " + Throwables.getStackTraceAsString(e));
  }
}
