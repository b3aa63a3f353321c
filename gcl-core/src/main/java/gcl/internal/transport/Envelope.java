package gcl.internal.transport;

/** Who sent a message, with which tag, and how long it is. */
public record Envelope(int source, int tag, long bytes) {}
