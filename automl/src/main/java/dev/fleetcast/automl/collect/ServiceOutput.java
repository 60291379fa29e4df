package dev.fleetcast.automl.collect;

import dev.fleetcast.automl.staging.Cut;
import java.util.List;

/**
 * What a service made of one cut, as queries over its tables.
 *
 * @param forecasts gives {@code id}, the key, {@code mean}, and the FLOAT64 arrays {@code levels},
 *     {@code quantiles} and {@code parts}
 * @param key the column of the cut that finds a forecast's period: {@code shown} or {@code step}
 * @param reasons each gives the columns "id" and "reason", for series that the service left out
 * @param partNames what each element of {@code parts} is the attribution of
 */
public record ServiceOutput(
    Cut cut, String forecasts, String key, List<String> reasons, List<String> partNames) {}
