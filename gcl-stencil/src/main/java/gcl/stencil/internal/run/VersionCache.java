package gcl.stencil.internal.run;

import gcl.geometry.Box;
import gcl.grid.Grid;
import gcl.stencil.internal.analysis.Extents;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.CpuKernel;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Uniforms;
import gcl.stencil.internal.lift.Lifter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The versions of one body. */
public final class VersionCache {
  private static final int MOST_VERSIONS = 256;

  /** A version, or none if the body does nothing, and the values for which that holds. */
  private record CachedVersion(Uniforms uniforms, Optional<Version> version) {}

  private final Source source;
  private final List<CachedVersion> versions = new ArrayList<>();
  private CachedVersion current;

  /** The cells beyond the domain that the user has asked for. Regions must cover them too. */
  private Optional<Box> asked = Optional.empty();

  /** Reads and compiles a body, or refuses it. */
  public VersionCache(Source source) {
    this.source = source;
    current = find();
  }

  /** Reads the user's numbers, and returns the version for them, or none if it does nothing. */
  Optional<Version> refresh() {
    if (!current.uniforms().refresh()) {
      current = find();
    }
    return version();
  }

  /** Returns the version that {@link #refresh} has found last. */
  Optional<Version> version() {
    return current.version();
  }

  /** Returns whether a test of a flag or a whole number may give it another version. */
  boolean pinsChangingTest() {
    return current.uniforms().pinsChangingTest();
  }

  /** Returns whether anything may give it another version. */
  boolean mayRecompile() {
    return current.uniforms().mayRecompile();
  }

  /** Makes the versions anew, so that they also cover a box beyond the domain. */
  void extendTo(Box box) {
    Optional<Box> wider = Optional.of(Extents.hull(asked.orElse(box), box));
    current = read(wider);
    asked = wider;
    versions.clear();
    versions.add(current);
  }

  /** Waits until the vector code is in use, or cannot be. */
  public void warmUp() {
    List<CpuKernel> kernels = refresh().map(version -> version.kernels).orElse(List.of());
    kernels.forEach(CpuKernel::startWarmUp);
    try {
      for (CpuKernel kernel : kernels) {
        kernel.awaitWarmUp();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt(); // the compilation goes on by itself
    }
  }

  /** Returns some lines on what it reads, exchanges and runs as. */
  public String describe() {
    return refresh()
        .map(Description::of)
        .orElse("the stencil of %s does nothing at present".formatted(source.position()));
  }

  private CachedVersion find() {
    for (int n = 0; n < versions.size(); n++) {
      if (versions.get(n).uniforms().refresh()) {
        return versions.get(n);
      }
    }
    if (versions.size() == MOST_VERSIONS) {
      throw new Refusal(
          source.position(),
          "has been compiled %d times, since a field, an offset or a loop's bound in it keeps changing; swap the fields' contents with swap(), and keep offsets and bounds constant"
              .formatted(MOST_VERSIONS));
    }
    CachedVersion next = read(asked);
    next.version()
        .ifPresent(
            version ->
                versions.stream()
                    .flatMap(earlier -> earlier.version().stream())
                    .forEach(version::requireSameCells));
    versions.add(next);
    return next;
  }

  /**
   * Lifts the body over all indices, to find its domain. If it tests its indices, it is lifted
   * again over the domain alone, so that what it would do elsewhere is not refused.
   */
  private CachedVersion read(Optional<Box> beyond) {
    Lifter lifter = source.lifter();
    List<Refusal> refusals = new ArrayList<>();
    List<Region> regions = lifter.lift(IterationDomain.EVERYWHERE, refusals::add);
    Optional<Grid> sparse =
        regions.stream()
            .flatMap(region -> region.positions().keySet().stream())
            .filter(cell -> cell.activeCells().isPresent())
            .map(cell -> cell.field().grid())
            .findFirst();
    if (sparse.isPresent()) {
      return readSparse(sparse.get());
    }
    if (regions.stream()
        .flatMap(region -> region.nodes().stream())
        .anyMatch(node -> node.op() == Op.IS_ACTIVE)) {
      throw new Refusal(
          source.position(),
          "calls has() on a sparse grid that its fields do not lie on; give it fields of that grid");
    }
    Optional<IterationDomain> domain = IterationDomain.of(regions, source.limit(), source.sweep());
    Optional<Version> version = Optional.empty();
    try {
      if (domain.isEmpty()) {
        requireIdle(refusals);
      } else {
        Box extent = IterationDomain.EVERYWHERE;
        if (regions.size() + refusals.size() > 1) {
          extent =
              beyond.map(box -> Extents.hull(box, domain.get().box())).orElse(domain.get().box());
          lifter = source.lifter();
          regions = extent.isEmpty() ? List.of() : lifter.lift(extent, VersionCache::refuse);
        }
        version =
            Optional.of(new Version(source, lifter.uniforms(), regions, domain.get(), extent));
      }
    } catch (Refusal refusal) {
      throw lifter.explain(refusal);
    }
    lifter.uniforms().keep(regions.stream().flatMap(region -> region.nodes().stream()).toList());
    return new CachedVersion(lifter.uniforms(), version);
  }

  private CachedVersion readSparse(Grid grid) {
    if (source.sweep().isPresent() || !source.limit().equals(IterationDomain.EVERYWHERE)) {
      throw new Refusal(
          source.position(),
          "is on a sparse grid, which has no columns or boxes; leave out up(), down() and within(), and test the indices in the body");
    }
    Lifter lifter = source.lifter();
    Region region = lifter.liftSparse(grid);
    lifter.uniforms().keep(region.nodes());
    return new CachedVersion(
        lifter.uniforms(),
        Optional.of(region)
            .filter(any -> !any.nodes().isEmpty())
            .map(
                _ ->
                    new Version(
                        source,
                        lifter.uniforms(),
                        List.of(region),
                        IterationDomain.ofSparse(grid, region),
                        IterationDomain.EVERYWHERE)));
  }

  /** A body may have no cells only if it does nothing, as behind a flag that is off. */
  private void requireIdle(List<Refusal> refusals) {
    refusals.forEach(VersionCache::refuse);
    if (source.result() != void.class) {
      throw new Refusal(
          source.position(),
          "reads no field, so it has no cells to reduce over; let the expression read one");
    }
  }

  private static void refuse(Refusal refusal) {
    throw refusal;
  }
}
