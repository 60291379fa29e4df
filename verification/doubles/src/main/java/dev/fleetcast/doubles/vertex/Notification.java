package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;
import static dev.fleetcast.doubles.vertex.Refusal.require;

import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import java.util.List;
import java.util.Map;

/** An e-mail that Google's notification component would have sent about a job's final state. */
public record Notification(List<String> recipients, String state, String pipelineJob) {
  private static final int MAX_RECIPIENTS = 3;

  static boolean isSentBy(Kfp.Deployment.Program program) {
    return program.getImage().startsWith("gcr.io/ml-pipeline/google-cloud-pipeline-components")
        && program.getArgsList().contains("VertexNotificationEmail");
  }

  static Notification of(Kfp.Values inputs) {
    Map<String, Value> given = inputs.getParameterValuesMap();
    List<String> recipients =
        declared(given, "recipients", "The input").getListValue().getValuesList().stream()
            .map(Value::getStringValue)
            .toList();
    require(
        !recipients.isEmpty() && recipients.size() <= MAX_RECIPIENTS,
        "A notification has one to three recipients.");
    Struct status = declared(given, "pipeline_task_final_status", "The input").getStructValue();
    return new Notification(
        recipients,
        status.getFieldsOrThrow("state").getStringValue(),
        status.getFieldsOrThrow("pipelineJobResourceName").getStringValue());
  }
}
