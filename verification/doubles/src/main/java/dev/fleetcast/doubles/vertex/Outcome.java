package dev.fleetcast.doubles.vertex;

import com.google.cloud.aiplatform.v1.PipelineTaskDetail.State;
import com.google.gson.JsonParser;
import com.google.protobuf.Value;
import com.google.rpc.Code;
import io.grpc.Status;
import java.util.Map;

/** How a task or a DAG ended. */
record Outcome(State state, com.google.rpc.Status error, Kfp.Values outputs) {
  static final Outcome NOT_TRIGGERED = of(State.NOT_TRIGGERED, Kfp.Values.getDefaultInstance());
  static final Outcome CANCELLED = of(Refusal.error(Status.CANCELLED, "The job was cancelled."));

  static Outcome of(State state, Kfp.Values outputs) {
    return new Outcome(state, com.google.rpc.Status.getDefaultInstance(), outputs);
  }

  static Outcome of(com.google.rpc.Status error) {
    State state = error.getCode() == Code.CANCELLED_VALUE ? State.CANCELLED : State.FAILED;
    return new Outcome(state, error, Kfp.Values.getDefaultInstance());
  }

  /** SKIPPED is a hit in the cache. */
  boolean succeeded() {
    return state == State.SUCCEEDED || state == State.SKIPPED;
  }

  /** What an exit task is told. */
  Value finalStatus(String job, String task) {
    return Protos.value(
        Map.of(
            "state",
            succeeded() ? "SUCCEEDED" : state.name(),
            "error",
            JsonParser.parseString(Protos.json(error)),
            "pipelineJobResourceName",
            job,
            "pipelineTaskName",
            task));
  }
}
