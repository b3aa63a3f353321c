package gcl.programs.check;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.halo.HaloExchange;
import gcl.programs.check.HaloCase.FieldCase;
import gcl.programs.check.TransferOracle.CellTransfer;
import gcl.programs.check.TransferOracle.LocalCell;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;

/** The reverse exchange of boxes gives the very bits of a serial sum in the promised order. */
final class ReverseChecks {
  static final List<Check> ALL = List.of(new Check("halo.reverse", ReverseChecks::random));

  /** An index of some rank along one axis, and that of the cell of this rank that it stands for. */
  private record SourceLine(int index, int image, boolean ghost) {}

  private ReverseChecks() {}

  /** Returns a reduction, which half of the time is the one that shows its order best. */
  static Reduction draw(Random random) {
    return random.nextBoolean() ? Reduction.SUM : Randoms.pick(random, Reduction.values());
  }

  /** Returns the ranks in the order in which their ghosts are combined into this one's cells. */
  static int[] order(Communicator comm) {
    IntStream others = IntStream.range(0, comm.size()).filter(rank -> rank != comm.rank());
    return IntStream.concat(IntStream.of(comm.rank()), others).toArray();
  }

  static void random(Communicator comm, CheckRun run) {
    for (int n = run.costlyCases(); n > 0; n--) {
      check(HaloCases.draw(run.random(), comm.size()), draw(run.random()), comm, run);
    }
  }

  private static void check(HaloCase spec, Reduction reduction, Communicator comm, CheckRun run) {
    try (Arena arena = Arena.ofConfined();
        Grid grid = spec.grid().open(comm)) {
      List<GridField> fields = new FieldFactory(arena, run.device()).create(spec, grid, "u");
      HaloExchange back =
          HaloExchange.plan(spec.ghosts(), fields.toArray(GridField[]::new)).reverse(reduction);
      back.pin(spec.route());
      TransferOracle.bothForms(
          back,
          fields,
          spec.fields().stream().map(field -> transfers(spec, field, comm)).toList(),
          Optional.of(reduction),
          run,
          spec);
    }
  }

  /** Returns all ranks' ghosts of this rank's cells, worked out from the case alone. */
  private static List<CellTransfer> transfers(HaloCase spec, FieldCase field, Communicator comm) {
    List<CellTransfer> transfers = new ArrayList<>();
    for (int rank : order(comm)) {
      List<SourceLine> xs = lines(spec, field, X, rank, comm.rank());
      List<SourceLine> ys = lines(spec, field, Y, rank, comm.rank());
      for (SourceLine z : lines(spec, field, Z, rank, comm.rank())) {
        for (SourceLine y : ys) {
          for (SourceLine x : xs) {
            int outside = (x.ghost ? 1 : 0) + (y.ghost ? 1 : 0) + (z.ghost ? 1 : 0);
            if (outside == 1 || (outside > 1 && spec.corners())) {
              var ghost = new LocalCell(x.index, y.index, z.index);
              transfers.add(
                  new CellTransfer(rank, ghost, new LocalCell(x.image, y.image, z.image)));
            }
          }
        }
      }
    }
    return transfers;
  }

  private static List<SourceLine> lines(
      HaloCase spec, FieldCase field, Axis axis, int rank, int owner) {
    int place = spec.place(rank, axis);
    int ownersPlace = spec.place(owner, axis);
    if (!field.axes().contains(axis)) {
      return place == ownersPlace ? List.of(new SourceLine(0, 0, false)) : List.of();
    }
    int begin = spec.pointsBefore(field, axis, place);
    int end = spec.pointsBefore(field, axis, place + 1);
    Halo asked = spec.asked(field, axis);
    List<SourceLine> lines = new ArrayList<>();
    int first = Math.max(begin - asked.minus(axis), spec.window().begin(axis));
    int limit = begin == end ? first : Math.min(end + asked.plus(axis), spec.window().end(axis));
    for (int index = first; index < limit; index++) {
      int image =
          spec.periodic().contains(axis) ? Math.floorMod(index, spec.points(field, axis)) : index;
      if (image >= spec.pointsBefore(field, axis, ownersPlace)
          && image < spec.pointsBefore(field, axis, ownersPlace + 1)) {
        lines.add(new SourceLine(index, image, index < begin || index >= end));
      }
    }
    return lines;
  }
}
