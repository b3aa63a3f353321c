package gcl.plan;

import java.util.List;

/**
 * One rank's share of a movement of data.
 *
 * @param local the copies within the rank
 * @param remote the traffic with each other rank that it has any with, by ascending rank
 */
public record Plan(List<Copy> local, List<Traffic> remote) {}
