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
import gcl.programs.check.Ledger.Arrival;
import gcl.programs.check.Ledger.Cell;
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
  private record Line(int index, int image, boolean ghost) {}

  private ReverseChecks() {}

  /** Returns a reduction, which half of the time is the one that shows its order best. */
  static Reduction draw(Random random) {
    return random.nextBoolean() ? Reduction.SUM : Chance.pick(random, Reduction.values());
  }

  /** Returns how many cases to run: one costs as much as several of the forward exchange. */
  static int share(Trial trial) {
    return Math.ceilDiv(trial.cases(), 4);
  }

  /** Returns the ranks in the order in which their ghosts are combined into this one's cells. */
  static int[] order(Communicator comm) {
    IntStream others = IntStream.range(0, comm.size()).filter(rank -> rank != comm.rank());
    return IntStream.concat(IntStream.of(comm.rank()), others).toArray();
  }

  static void random(Communicator comm, Trial trial) {
    for (int n = share(trial); n > 0; n--) {
      check(HaloCases.draw(trial.random(), comm.size()), draw(trial.random()), comm, trial);
    }
  }

  private static void check(HaloCase spec, Reduction reduction, Communicator comm, Trial trial) {
    try (Arena arena = Arena.ofConfined();
        Grid grid = spec.grid().open(comm)) {
      List<Ledger> ledgers = new ArrayList<>();
      for (FieldCase field : spec.fields()) {
        String name = "u" + ledgers.size();
        GridField made = new Specimen(spec, field, grid, name, arena, trial.device()).field();
        ledgers.add(new Ledger(made));
      }
      var audit = new Audit(ledgers, trial, spec);
      HaloExchange back = HaloExchange.plan(spec.ghosts(), audit.fields()).reverse(reduction);
      back.pin(spec.route());
      audit.bothForms(
          back,
          spec.fields().stream().map(field -> arrivals(spec, field, comm)).toList(),
          Optional.of(reduction));
    }
  }

  /** Returns all ranks' ghosts of this rank's cells, worked out from the case alone. */
  private static List<Arrival> arrivals(HaloCase spec, FieldCase field, Communicator comm) {
    List<Arrival> arrivals = new ArrayList<>();
    for (int rank : order(comm)) {
      List<Line> xs = lines(spec, field, X, rank, comm.rank());
      List<Line> ys = lines(spec, field, Y, rank, comm.rank());
      for (Line z : lines(spec, field, Z, rank, comm.rank())) {
        for (Line y : ys) {
          for (Line x : xs) {
            int outside = (x.ghost ? 1 : 0) + (y.ghost ? 1 : 0) + (z.ghost ? 1 : 0);
            if (outside == 1 || (outside > 1 && spec.corners())) {
              var ghost = new Cell(x.index, y.index, z.index);
              arrivals.add(new Arrival(rank, ghost, new Cell(x.image, y.image, z.image)));
            }
          }
        }
      }
    }
    return arrivals;
  }

  private static List<Line> lines(HaloCase spec, FieldCase field, Axis axis, int rank, int owner) {
    int place = spec.place(rank, axis);
    int ownersPlace = spec.place(owner, axis);
    if (!field.axes().contains(axis)) {
      return place == ownersPlace ? List.of(new Line(0, 0, false)) : List.of();
    }
    int begin = spec.pointsBefore(field, axis, place);
    int end = spec.pointsBefore(field, axis, place + 1);
    Halo asked = spec.along().contains(axis) ? spec.lines().orElse(field.halo()) : Halo.NONE;
    List<Line> lines = new ArrayList<>();
    int first = Math.max(begin - asked.minus(axis), spec.window().begin(axis));
    int limit = begin == end ? first : Math.min(end + asked.plus(axis), spec.window().end(axis));
    for (int index = first; index < limit; index++) {
      int image =
          spec.periodic().contains(axis) ? Math.floorMod(index, spec.points(field, axis)) : index;
      if (image >= spec.pointsBefore(field, axis, ownersPlace)
          && image < spec.pointsBefore(field, axis, ownersPlace + 1)) {
        lines.add(new Line(index, image, index < begin || index >= end));
      }
    }
    return lines;
  }
}
