package dev.fleetcast.engine.backtest;

/**
 * One fold, as positions in its series; each range ends before its second number.
 *
 * @param id 0 for the oldest planned fold, whether or not this series reaches back to it
 */
public record Fold(int id, int trainFrom, int trainTo, int scoreFrom, int scoreTo) {}
