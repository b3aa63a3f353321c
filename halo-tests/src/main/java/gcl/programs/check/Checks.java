package gcl.programs.check;

import java.util.List;
import java.util.stream.Stream;

/** Every check, in the order in which they run. */
final class Checks {
  static final List<Check> ALL =
      Stream.of(
              MessageChecks.ALL,
              RequestChecks.ALL,
              ReductionChecks.ALL,
              DistributionChecks.ALL,
              GroupChecks.ALL,
              HostChecks.ALL,
              MisuseChecks.ALL,
              WindowChecks.ALL,
              AtomicChecks.ALL,
              HaloChecks.ALL,
              LinearWallChecks.ALL,
              WallChecks.ALL,
              SeamChecks.ALL,
              MaskChecks.ALL,
              PlanarChecks.ALL,
              SparseChecks.ALL,
              ReverseChecks.ALL,
              MeshChecks.ALL,
              GlobalChecks.ALL,
              CouplingChecks.ALL,
              ParticleChecks.ALL,
              FileChecks.ALL)
          .flatMap(List::stream)
          .toList();

  private Checks() {}
}
