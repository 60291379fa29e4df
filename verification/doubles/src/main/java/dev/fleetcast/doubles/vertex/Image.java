package dev.fleetcast.doubles.vertex;

import static dev.fleetcast.doubles.vertex.Refusal.declared;

import com.google.cloud.aiplatform.v1.ContainerSpec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * What stands in for a container image.
 *
 * @param entryPoint the local command that a container's arguments are added to
 * @param programs the local command for each program that a container's own command may start with
 */
public record Image(
    List<String> entryPoint, Map<String, List<String>> programs, Map<String, String> environment) {
  public static Image running(List<String> entryPoint) {
    return new Image(entryPoint, Map.of(), Map.of());
  }

  public Image withProgram(String pathInImage, List<String> localCommand) {
    var all = new HashMap<>(programs);
    all.put(pathInImage, localCommand);
    return new Image(entryPoint, all, environment);
  }

  public Image withEnvironment(Map<String, String> variables) {
    return new Image(entryPoint, programs, variables);
  }

  List<String> commandLine(ContainerSpec spec) {
    List<String> given = spec.getCommandList();
    var line =
        new ArrayList<>(
            given.isEmpty() ? entryPoint : declared(programs, given.get(0), "The image's program"));
    given.stream().skip(1).forEach(line::add);
    line.addAll(spec.getArgsList());
    return line;
  }
}
