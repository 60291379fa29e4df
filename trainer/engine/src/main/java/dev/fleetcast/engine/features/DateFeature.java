package dev.fleetcast.engine.features;

import dev.fleetcast.engine.calendar.Periods.Period;
import java.util.function.ToDoubleFunction;

/** A driver that depends on a period's days alone. Its other parts are those of a driver. */
record DateFeature(String name, String source, int levels, ToDoubleFunction<Period> value) {}
