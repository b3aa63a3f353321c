package gcl.stencil.internal.run;

import gcl.geometry.Box;
import gcl.stencil.internal.analysis.Domain;
import gcl.stencil.internal.analysis.Extents;
import gcl.stencil.internal.cpu.Kernel;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Uniforms;
import gcl.stencil.internal.lift.Lifter;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The versions of one body. */
public final class Program {
  private static final int MOST_VERSIONS = 256;

  /** A version, or none if the body does nothing, and the values for which that holds. */
  private record Reading(Uniforms uniforms, Optional<Version> version) {}

  private final Source source;
  private final List<Reading> readings = new ArrayList<>();
  private Reading current;

  /** The cells beyond the domain that the user has asked for. Regions must cover them too. */
  private Optional<Box> asked = Optional.empty();

  /** Reads and compiles a body, or refuses it. */
  public Program(Source source) {
    this.source = source;
    current = find();
  }

  /** Reads the user's numbers, and returns the version for them, or none if it does nothing. */
  Optional<Version> refresh() {
    if (!current.uniforms().refresh()) {
      current = find();
    }
    return current.version();
  }

  /** Makes the versions anew, so that they also cover a box beyond the domain. */
  void extendTo(Box box) {
    Optional<Box> wider = Optional.of(Extents.hull(asked.orElse(box), box));
    current = read(wider);
    asked = wider;
    readings.clear();
    readings.add(current);
  }

  /** Waits until the vector code is in use, or cannot be. */
  public void warmUp() {
    List<Kernel> kernels = refresh().map(version -> version.kernels).orElse(List.of());
    kernels.forEach(Kernel::startWarmUp);
    try {
      for (Kernel kernel : kernels) {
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

  private Reading find() {
    for (int n = 0; n < readings.size(); n++) {
      if (readings.get(n).uniforms().refresh()) {
        return readings.get(n);
      }
    }
    if (readings.size() == MOST_VERSIONS) {
      throw new Refusal(
          source.position(),
          "has been compiled %d times, since a field, an offset or a loop's bound in it keeps changing; swap the fields' contents with swap(), and keep offsets and bounds constant"
              .formatted(MOST_VERSIONS));
    }
    readings.add(read(asked));
    return readings.getLast();
  }

  /**
   * A first lifting over all indices finds the domain. If that has cuts, a second fits them to it.
   */
  private Reading read(Optional<Box> beyond) {
    Lifter lifter = source.lifter();
    List<Refusal> refusals = new ArrayList<>();
    List<Region> regions = lifter.lift(Domain.EVERYWHERE, refusals::add);
    Optional<Domain> domain = Domain.of(regions, source.limit(), source.sweep());
    Optional<Version> version = Optional.empty();
    if (domain.isEmpty()) {
      requireReasonForNothing(refusals);
    } else {
      Box extent = Domain.EVERYWHERE;
      if (regions.size() + refusals.size() > 1) {
        extent =
            beyond.map(box -> Extents.hull(box, domain.get().box())).orElse(domain.get().box());
        lifter = source.lifter();
        regions = extent.isEmpty() ? List.of() : lifter.lift(extent, Program::refuse);
      }
      version = Optional.of(new Version(source, lifter.uniforms(), regions, domain.get(), extent));
    }
    lifter.uniforms().keep(regions.stream().flatMap(region -> region.nodes().stream()).toList());
    return new Reading(lifter.uniforms(), version);
  }

  /** A body that has all its work behind a flag which is off does nothing. */
  private void requireReasonForNothing(List<Refusal> refusals) {
    refusals.forEach(Program::refuse);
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
