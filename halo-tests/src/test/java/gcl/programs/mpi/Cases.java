package gcl.programs.mpi;

import gcl.PortableCases;
import gcl.PortableCases.Case;
import gcl.World;
import gcl.particle.ParticleProperties;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The ranks' side of {@link CasesTest}. Each case is a job of its own, in the same processes. */
final class Cases {

  private static final Case PARTICLES =
      new Case(
          "particles and their ghosts match a brute-force search",
          comm ->
              ParticleProperties.check(
                  comm, Optional.empty(), Boolean.getBoolean("tests.full") ? 100 : 20));

  static final List<Case> QUICK =
      Stream.of(TransportCases.QUICK, HaloCases.QUICK, List.of(PARTICLES), PortableCases.ALL)
          .flatMap(List::stream)
          .toList();
  static final List<Case> HUGE = List.of(TransportCases.HUGE, HaloCases.HUGE);

  private Cases() {}

  public static void main(String[] args) {
    for (Case each : args[0].equals("huge") ? HUGE : QUICK) {
      World.run(
          comm -> {
            each.body().run(comm);
            if (comm.rank() == 0) { // if another rank fails, so does the job
              System.out.println(passed(each, comm.transport()));
            }
          });
    }
  }

  static String passed(Case each, String transport) {
    return "on " + transport + ", " + each.name();
  }
}
