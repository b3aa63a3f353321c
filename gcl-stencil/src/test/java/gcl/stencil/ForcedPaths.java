package gcl.stencil;

import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.Thresholds;
import java.util.Optional;
import java.util.OptionalInt;

/** Thresholds that lead a small grid down one path. */
public final class ForcedPaths {
  /** So large that the path which it guards is never taken, or always. */
  public static final long HUGE = 1L << 40;

  private ForcedPaths() {}

  /** Returns where a stencil with any thresholds starts. */
  public static StencilSpec spec(Thresholds thresholds) {
    return new StencilSpec(IterationDomain.EVERYWHERE, Optional.empty(), thresholds);
  }

  /** One thread, no passes and no deep halos, with vectors of this width at once; 0 is scalar. */
  public static StencilSpec vectors(int bits) {
    return spec(
        new Thresholds(OptionalInt.of(bits), false, OptionalInt.of(1), HUGE, HUGE, HUGE, 0, 0));
  }

  /** Scalar code on this many threads. */
  static StencilSpec threads(int cores) {
    return spec(
        new Thresholds(OptionalInt.of(0), false, OptionalInt.of(cores), 1, HUGE, HUGE, 0, 0));
  }

  /** Scalar code, with several stencils in one pass. */
  static StencilSpec tiled(long tileBytes) {
    return spec(
        new Thresholds(OptionalInt.of(0), false, OptionalInt.of(1), HUGE, 0, tileBytes, 0, 0));
  }

  /** Scalar code, with halos as deep as the fields allow. */
  static StencilSpec deep() {
    return spec(
        new Thresholds(OptionalInt.of(0), false, OptionalInt.of(1), HUGE, HUGE, HUGE, HUGE, 0));
  }
}
