package gcl.comm;

/**
 * A value that was received through a codec.
 *
 * @param <T> the type of the value
 * @param source the rank that sent it
 * @param tag the tag that it was sent with
 * @param value what was sent
 */
public record Message<T>(int source, int tag, T value) {}
