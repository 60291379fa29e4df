package dev.fleetcast.engine.calendar;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** A panel's step. Each series keeps its own phase, such as its weekday. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
@JsonSubTypes({
  @JsonSubTypes.Type(value = FixedStep.class, name = "fixed"),
  @JsonSubTypes.Type(value = MonthStep.class, name = "months")
})
public sealed interface Frequency permits FixedStep, MonthStep {
  /** The grid that has this time at index 0. */
  Grid gridFrom(long origin);

  /** The periods in the season that is usual at this step, or 1. */
  int seasonLength();

  /** A typical period in microseconds, for telling coarser from finer. */
  long typicalLength();

  /** The value of {@code data.freq} that names this step. */
  String code();
}
