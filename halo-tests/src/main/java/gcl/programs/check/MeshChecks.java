package gcl.programs.check;

import static gcl.programs.check.Randoms.pick;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.grid.FieldSpec;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.memory.ScalarType;
import gcl.programs.check.HaloCase.Allocation;
import gcl.programs.check.TransferOracle.CellTransfer;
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

  static void random(Communicator comm, CheckRun run) {
    for (int n = ReverseChecks.share(run); n > 0; n--) {
      check(new MeshCase(run.random(), comm.size()), comm, run);
    }
  }

  private static void check(MeshCase spec, Communicator comm, CheckRun run) {
    Random random = run.random();
    try (Arena arena = Arena.ofConfined();
        Mesh mesh = Mesh.open(comm, spec.owned(comm.rank()), spec.needed(comm.rank()))) {
      var factory = new FieldFactory(arena, run.device());
      List<TransferOracle> oracles = new ArrayList<>();
      for (int n = 1 + random.nextInt(3); n > 0; n--) {
        FieldSpec field = mesh.field("u" + n).components(pick(random, 1, 1, 1, 2, 3, 3, 9));
        Allocation memory = pick(random, Allocation.GRID, pick(random, Allocation.values()));
        oracles.add(
            new TransferOracle(factory.create(field, pick(random, ScalarType.values()), memory)));
      }
      var check = new TransferCheck(oracles, run, spec);
      Route route = pick(random, Route.values());
      Reduction reduction = ReverseChecks.draw(random);

      HaloExchange halo = HaloExchange.plan(check.fields());
      halo.pin(route);
      check.bothForms(
          halo, Collections.nCopies(oracles.size(), spec.forward(comm.rank())), Optional.empty());

      HaloExchange back = halo.reverse(reduction);
      back.pin(route);
      List<CellTransfer> transfers = spec.reverse(comm.rank(), ReverseChecks.order(comm));
      check.bothForms(back, Collections.nCopies(oracles.size(), transfers), Optional.of(reduction));
    }
  }

  /** Only the last rank is at fault, and every rank hears of it. */
  private static void wrongOwners(Communicator comm, CheckRun run) {
    int last = comm.size() - 1;
    long own = 100L + comm.rank();
    long[] needed = comm.rank() == last ? new long[] {100, -7} : new long[0];
    run.expectRefusal(
        IllegalArgumentException.class,
        () -> Mesh.open(comm, new long[] {own}, needed).close(),
        "rank " + last + " needs id -7, which has no owner");
    long[] owned = comm.rank() == last ? new long[] {own, 100} : new long[] {own};
    run.expectRefusal(
        IllegalArgumentException.class,
        () -> Mesh.open(comm, owned, new long[0]).close(),
        last == 0 ? "rank 0 owns id 100 twice" : "id 100 has two owners, ranks 0 and " + last);
  }
}
