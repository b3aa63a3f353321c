package gcl.programs.check;

import static gcl.programs.check.Chance.pick;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.grid.FieldSpec;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.memory.ScalarType;
import gcl.programs.check.HaloCase.Memory;
import gcl.programs.check.Ledger.Arrival;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;

/** The contract of an exchange of index lists, forward and in reverse. */
final class MeshChecks {
  static final List<Check> ALL =
      List.of(
          new Check("halo.mesh", MeshChecks::random),
          new Check("halo.mesh-owners", MeshChecks::wrongOwners));

  private MeshChecks() {}

  static void random(Communicator comm, Trial trial) {
    for (int n = ReverseChecks.share(trial); n > 0; n--) {
      check(new MeshCase(trial.random(), comm.size()), comm, trial);
    }
  }

  private static void check(MeshCase spec, Communicator comm, Trial trial) {
    Random random = trial.random();
    try (Arena arena = Arena.ofConfined();
        Mesh mesh = Mesh.open(comm, spec.owned(comm.rank()), spec.needed(comm.rank()))) {
      var maker = new FieldMaker(arena, trial.device());
      List<Ledger> ledgers = new ArrayList<>();
      for (int n = 1 + random.nextInt(3); n > 0; n--) {
        FieldSpec field = mesh.field("u" + n).components(pick(random, 1, 1, 1, 2, 3, 3, 9));
        Memory memory = pick(random, Memory.GRID, pick(random, Memory.values()));
        ledgers.add(new Ledger(maker.create(field, pick(random, ScalarType.values()), memory)));
      }
      var audit = new Audit(ledgers, trial, spec);
      Route route = pick(random, Route.values());
      Reduction reduction = ReverseChecks.draw(random);

      HaloExchange halo = HaloExchange.plan(audit.fields());
      halo.pin(route);
      audit.bothForms(
          halo, Collections.nCopies(ledgers.size(), spec.forward(comm.rank())), Optional.empty());

      HaloExchange back = halo.reverse(reduction);
      back.pin(route);
      List<Arrival> arrivals = spec.reverse(comm.rank(), ReverseChecks.order(comm));
      audit.bothForms(back, Collections.nCopies(ledgers.size(), arrivals), Optional.of(reduction));
    }
  }

  /** Only the last rank is at fault, and every rank hears of it. */
  private static void wrongOwners(Communicator comm, Trial trial) {
    int last = comm.size() - 1;
    long own = 100L + comm.rank();
    long[] needed = comm.rank() == last ? new long[] {100, -7} : new long[0];
    trial.expectRefusal(
        IllegalArgumentException.class,
        () -> Mesh.open(comm, new long[] {own}, needed).close(),
        "rank " + last + " needs id -7, which has no owner");
    long[] owned = comm.rank() == last ? new long[] {own, 100} : new long[] {own};
    trial.expectRefusal(
        IllegalArgumentException.class,
        () -> Mesh.open(comm, owned, new long[0]).close(),
        last == 0 ? "rank 0 owns id 100 twice" : "id 100 has two owners, ranks 0 and " + last);
  }
}
