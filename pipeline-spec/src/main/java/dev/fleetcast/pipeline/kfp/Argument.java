package dev.fleetcast.pipeline.kfp;

/** Where one of a task's inputs comes from. */
sealed interface Argument {
  record OfPipeline(Parameter parameter) implements Argument {}

  record Constant(Object value) implements Argument {}

  record Output(String producer, String name) implements Argument {}

  record FinalStatus(String producer) implements Argument {}
}
