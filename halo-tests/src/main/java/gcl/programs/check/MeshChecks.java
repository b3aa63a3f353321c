package gcl.programs.check;

import static gcl.programs.check.Randoms.pick;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.grid.FieldSpec;
import gcl.grid.GridField;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.memory.ScalarType;
import gcl.programs.check.HaloCase.Allocation;
import gcl.programs.check.TransferOracle.CellTransfer;
import gcl.programs.check.TransferOracle.LocalCell;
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
    for (int n = run.costlyCases(); n > 0; n--) {
      check(new MeshCase(run.random(), comm.size()), comm, run);
    }
  }

  private static void check(MeshCase spec, Communicator comm, CheckRun run) {
    Random random = run.random();
    try (Arena arena = Arena.ofConfined();
        Mesh mesh = Mesh.open(comm, spec.owned(comm.rank()), spec.needed(comm.rank()))) {
      var factory = new FieldFactory(arena, run.device());
      List<GridField> fields = new ArrayList<>();
      for (int n = 1 + random.nextInt(3); n > 0; n--) {
        FieldSpec field = mesh.field("u" + n).components(pick(random, 1, 1, 1, 2, 3, 3, 9));
        Allocation memory = pick(random, Allocation.GRID, pick(random, Allocation.values()));
        fields.add(factory.create(field, pick(random, ScalarType.values()), memory));
      }

      Route route = pick(random, Route.values());
      Reduction reduction = ReverseChecks.draw(random);

      HaloExchange halo = HaloExchange.plan(fields.toArray(GridField[]::new));
      halo.pin(route);
      var forward = Collections.nCopies(fields.size(), spec.forward(comm.rank()));
      TransferOracle.bothForms(halo, fields, forward, Optional.empty(), run, spec);

      HaloExchange back = halo.reverse(reduction);
      back.pin(route);
      var reverse =
          Collections.nCopies(fields.size(), spec.reverse(comm.rank(), ReverseChecks.order(comm)));
      TransferOracle.bothForms(back, fields, reverse, Optional.of(reduction), run, spec);
    }
  }

  /** Only the last rank is at fault, and every rank hears of it. */
  private static void wrongOwners(Communicator comm, CheckRun run) {
    int last = comm.size() - 1;
    long own = 100L + comm.rank();
    long[] needed = comm.rank() == last ? new long[] {100, -7} : new long[0];
    run.expectBadInput(
        () -> Mesh.open(comm, new long[] {own}, needed).close(),
        "rank " + last + " needs id -7, which has no owner");
    long[] owned = comm.rank() == last ? new long[] {own, 100} : new long[] {own};
    run.expectBadInput(
        () -> Mesh.open(comm, owned, new long[0]).close(),
        last == 0 ? "rank 0 owns id 100 twice" : "id 100 has two owners, ranks 0 and " + last);
  }

  /** A random mesh, all of which every rank knows: who owns which ids, and who needs which. */
  private static final class MeshCase {
    /** An element, by its owner and its index there. */
    private record OwnedElement(int rank, int index) {}

    private final long[][] owned;
    private final List<List<OwnedElement>> needed = new ArrayList<>();

    /** Most are tiny, with empty ranks; some fill many chunks and tiles. */
    MeshCase(Random random, int ranks) {
      int most = random.nextInt(10) == 0 ? 6000 : 12;
      long stride =
          random.nextBoolean() ? 1 : random.nextLong() | 1; // odd, so no two ids are equal
      long id = random.nextLong();
      owned = new long[ranks][];
      List<OwnedElement> all = new ArrayList<>();
      int sure = random.nextInt(ranks);
      for (int rank = 0; rank < ranks; rank++) {
        owned[rank] =
            new long[rank == sure || random.nextInt(5) > 0 ? 1 + random.nextInt(most) : 0];
        for (int index = 0; index < owned[rank].length; index++) {
          id += stride;
          owned[rank][index] = id;
          all.add(new OwnedElement(rank, index));
        }
      }
      for (int rank = 0; rank < ranks; rank++) {
        boolean consecutive = random.nextInt(4) == 0;
        int first = random.nextInt(all.size());
        List<OwnedElement> ghosts = new ArrayList<>();
        for (int n = random.nextInt(5) == 0 ? 0 : random.nextInt(2 * most); n > 0; n--) {
          int pick =
              consecutive ? (first + ghosts.size()) % all.size() : random.nextInt(all.size());
          ghosts.add(all.get(pick));
        }
        needed.add(ghosts);
      }
    }

    long[] owned(int rank) {
      return owned[rank].clone();
    }

    long[] needed(int rank) {
      return needed.get(rank).stream().mapToLong(ghost -> owned[ghost.rank][ghost.index]).toArray();
    }

    /** Returns what comes to a rank's ghosts. */
    List<CellTransfer> forward(int rank) {
      List<CellTransfer> transfers = new ArrayList<>();
      for (OwnedElement ghost : needed.get(rank)) {
        int index = owned[rank].length + transfers.size();
        transfers.add(new CellTransfer(ghost.rank, cell(ghost.index), cell(index)));
      }
      return transfers;
    }

    /** Returns what comes to a rank's owned elements, from the ranks in this order. */
    List<CellTransfer> reverse(int owner, int[] ranks) {
      List<CellTransfer> transfers = new ArrayList<>();
      for (int rank : ranks) {
        for (CellTransfer sent : forward(rank)) {
          if (sent.rank() == owner) {
            transfers.add(new CellTransfer(rank, sent.to(), sent.from()));
          }
        }
      }
      return transfers;
    }

    @Override
    public String toString() {
      List<String> parts = new ArrayList<>();
      for (int rank = 0; rank < owned.length; rank++) {
        parts.add(owned[rank].length + "+" + needed.get(rank).size());
      }
      return "a mesh with the owned elements and ghosts " + parts;
    }

    private static LocalCell cell(int index) {
      return new LocalCell(index, 0, 0);
    }
  }
}
