package gcl.internal.plan;

import java.util.List;

/**
 * What one rank and one other send each other. Both work out the same lists, in the same order, so
 * a message needs no description of its contents.
 */
public record PeerCopies(int peer, List<Copy> outgoing, List<Copy> incoming) {}
