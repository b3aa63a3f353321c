package gcl.programs.mpi;

import gcl.World;
import gcl.comm.Communicator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** The ranks' side of {@link CasesTest}. Each case is a job of its own, in the same processes. */
final class Cases {
  record Case(String name, Consumer<Communicator> body) {}

  static final List<Case> QUICK =
      Stream.concat(TransportCases.QUICK.stream(), HaloCases.QUICK.stream()).toList();
  static final List<Case> HUGE = List.of(TransportCases.HUGE, HaloCases.HUGE);

  private Cases() {}

  public static void main(String[] args) {
    for (Case each : args[0].equals("huge") ? HUGE : QUICK) {
      World.run(
          comm -> {
            each.body().accept(comm);
            comm.barrier();
            if (comm.rank() == 0) {
              System.out.println(passed(each, comm.transport()));
            }
          });
    }
  }

  static String passed(Case each, String transport) {
    return "on " + transport + ", " + each.name();
  }
}
