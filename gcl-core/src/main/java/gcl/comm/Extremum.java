package gcl.comm;

/**
 * The least or the greatest of all ranks' values.
 *
 * @param value the value
 * @param rank the lowest rank that passed it
 */
public record Extremum(double value, int rank) {}
