package gcl.stencil.internal.cpu;

import java.util.OptionalInt;

/**
 * The thresholds of the library's choices. None changes a result, so tests move them to reach every
 * path on a small grid. A sequence follows those of its first stencil.
 *
 * @param vectorBits the width of the vectors, or 0 for scalar code; empty for the processor's own
 * @param awaitsJit whether vector code is used only once the JIT has compiled it
 * @param cores the threads of a rank; empty for the cores that it has been given
 * @param workPerThread the fewest operations that are worth a thread
 * @param cacheBytes fields beyond this size get several stencils in one pass; 0 also allows tiles
 *     that are thinner than their margins
 * @param tileBytes what such a pass may keep in the cache
 * @param exchangeCost how many operations take as long as an exchange, which deep halos save
 * @param overlapCells the fewest cells of an interior that a device does while the ghosts are on
 *     their way, which costs up to six launches for the rim
 */
public record Thresholds(
    OptionalInt vectorBits,
    boolean awaitsJit,
    OptionalInt cores,
    long workPerThread,
    long cacheBytes,
    long tileBytes,
    long exchangeCost,
    long overlapCells) {
  /** What users get. */
  public static final Thresholds DEFAULT =
      new Thresholds(
          OptionalInt.empty(),
          true,
          OptionalInt.empty(),
          400_000,
          16 << 20,
          4 << 20,
          60_000,
          1 << 20);
}
