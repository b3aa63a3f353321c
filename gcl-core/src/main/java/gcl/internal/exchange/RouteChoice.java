package gcl.internal.exchange;

import gcl.halo.Route;

/**
 * How the host runs a plan. All ranks make the same choice.
 *
 * @param byPlanes whether, on the straight route, two ranks divide their copies by planes rather
 *     than by target
 * @param chunkBytes the most that one piece of work moves to one rank
 * @param mostPieces the most pieces that a long message to one rank goes in
 */
record RouteChoice(Route route, boolean byPlanes, long chunkBytes, int mostPieces) {}
