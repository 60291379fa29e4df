package dev.fleetcast.engine.plan;

/**
 * What one cloud model's branch would do, and roughly what the service would charge.
 *
 * @param trainings the models that it trains
 * @param nodeHours of training and batch prediction; 0 for a service that bills by the byte
 * @param prices what {@code dollars} assumes, in words, with the date of the price list
 */
public record Quote(int trainings, double nodeHours, double dollars, String prices) {}
