package dev.fleetcast.models;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a parameter that tuning may set. A boolean or an enum needs no range. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Tune {
  /** The least value to try. */
  double min() default 0;

  /** The largest value to try. */
  double max() default 0;

  /** Whether to spread the trials over the orders of magnitude. */
  boolean log() default false;
}
