package gcl.global;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.global.CouplingSide.Description;
import gcl.global.CouplingSide.Piece;
import gcl.global.RedistributionSpec.Selected;
import gcl.internal.exchange.ExchangePlan;
import gcl.internal.field.FieldSignature;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.plan.BoundaryPlan;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.Fill;
import gcl.internal.plan.Plan;
import gcl.internal.plan.Planner;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.topology.Lattice;
import gcl.internal.topology.ListedPartition;
import gcl.internal.topology.Partition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Plans a redistribution of which a rank may know just one side. The ranks tell each other their
 * boxes, so each holds a few words for every block of both grids meanwhile.
 */
final class Coupling {
  private static final Codec<Description> DESCRIPTION = Codec.ofRecord(Description.class);
  private static final Codec<List<Piece>> PIECES = Codec.ofRecord(Piece.class).list();

  /** The sides that this rank has. */
  private record Own(Optional<CouplingSide> source, Optional<CouplingSide> target) {}

  private Coupling() {}

  /** Collective. */
  static Redistribution plan(
      GroupCommunicator comm, Optional<Selected> source, Optional<Selected> target) {
    Own own = Agreement.fromEach(comm, () -> check(comm, source, target));
    int firstSource = firstRank(comm, own.source, "from");
    int firstTarget = firstRank(comm, own.target, "to");
    Description from = agree(comm, firstSource, own.source, "from");
    Description to = agree(comm, firstTarget, own.target, "to");
    if (!from.values().equals(to.values()) || !from.sizes().equals(to.sizes())) {
      throw new IllegalArgumentException(
          "%s cannot be copied to %s; give both the same type, components, axes and sizes"
              .formatted(from, to));
    }
    List<String> facts = List.of("a redistribution from " + from + " to " + to);
    ExchangePlan.requireAgreement(comm, facts);

    List<FieldStorage> sources = own.source.map(CouplingSide::storage).orElse(List.of());
    List<FieldStorage> targets = own.target.map(CouplingSide::storage).orElse(List.of());
    List<Piece> sent = allPieces(comm, own.source, 0);
    List<Piece> received = allPieces(comm, own.target, sources.size());
    List<Axis> order = RedistributionPlanning.order(from.axes(), to.axes());
    List<Plan> ofBoxes = new ArrayList<>();
    List<Fill> ofGaps = new ArrayList<>();
    for (int n = 0; n < from.boxes().size(); n++) {
      Planner planner =
          Planner.between(partition(sent, n), partition(received, n), from.sizes().get(n), order);
      ofBoxes.add(
          planner
              .plan(comm.rank())
              .map(copy -> new Copy(locate(copy.source(), sent), locate(copy.target(), received))));
      for (CopyRegion gap : planner.gaps(comm.rank())) {
        FieldSignature like = targets.getFirst().signature();
        like.fills(locate(gap, received), from.fillValue()).forEach(ofGaps::add);
      }
    }
    Plan cells = Plan.concatenated(ofBoxes);
    int planes = Math.max(from.planes(), to.planes());
    Plan plan =
        (planes > 0 ? Plan.ofComponents(planes, _ -> cells) : cells)
            .with(List.of(), BoundaryPlan.NONE.withGaps(ofGaps));
    String name = RedistributionPlanning.name(from.name(), to.name());
    return new Redistribution(
        sources,
        targets,
        RedistributionPlanning.exchangePlan(
            ExchangePlan.Kind.COUPLING, comm, name, sources, targets, plan, facts));
  }

  private static Own check(
      GroupCommunicator comm, Optional<Selected> source, Optional<Selected> target) {
    if (source.isEmpty() && target.isEmpty()) {
      throw new IllegalArgumentException(
          "rank %d has neither side of the redistribution; call from() or to(), or leave that rank out of the communicator"
              .formatted(comm.rank()));
    }
    if (source.isPresent()
        && target.isPresent()
        && source.get().field().equals(target.get().field())) {
      throw new IllegalArgumentException(
          "field \"%s\" cannot be copied into itself; give a second field"
              .formatted(source.get().field().name()));
    }
    for (Selected side : Stream.concat(source.stream(), target.stream()).toList()) {
      if (GridAccess.storage(GridAccess.anyPart(side.field())).signature().onDevice()
          && !GridAccess.communicator(side.field()).equals(comm)) {
        throw new IllegalArgumentException(
            "field \"%s\" is on a device, which serves only its own communicator; couple a copy of it on the host"
                .formatted(side.field().name()));
      }
    }
    return new Own(
        source.map(side -> new CouplingSide(side, true)),
        target.map(side -> new CouplingSide(side, false)));
  }

  /** Returns the lowest rank that has a side, or throws on all if none has. */
  private static int firstRank(Communicator comm, Optional<CouplingSide> side, String call) {
    int first = comm.allReduce(side.isPresent() ? comm.rank() : comm.size(), Reduction.MIN);
    if (first == comm.size()) {
      throw new IllegalArgumentException(
          "no rank has said what the redistribution copies %s; call %1$s() on that side's ranks"
              .formatted(call));
    }
    return first;
  }

  /** Returns a side's description on all ranks, if those that have it are all of one grid's. */
  private static Description agree(
      Communicator comm, int first, Optional<CouplingSide> side, String call) {
    Optional<Description> own = side.map(CouplingSide::describe);
    Description common =
        comm.broadcast(first, own.stream().toList(), DESCRIPTION.list()).getFirst();
    Agreement.settle(
        comm,
        own.filter(mine -> !mine.equals(common))
            .map(
                mine ->
                    "ranks disagree: rank %d copies %s %s but rank %d %2$s %s; give all ranks of a side like fields and the same box"
                        .formatted(first, call, common, comm.rank(), mine)),
        IllegalArgumentException::new);
    int count = comm.allReduce(side.isPresent() ? 1 : 0, Reduction.SUM);
    if (count != common.ranks()) {
      throw new IllegalArgumentException(
          "%d ranks copy %s %s, whose grid has %d; call %2$s() on all ranks of that one grid"
              .formatted(count, call, common, common.ranks()));
    }
    return common;
  }

  private static List<Piece> allPieces(
      Communicator comm, Optional<CouplingSide> side, int firstPlace) {
    List<Piece> own = side.map(mine -> mine.pieces(comm.rank(), firstPlace)).orElse(List.of());
    return comm.allGather(own, PIECES).stream().flatMap(List::stream).toList();
  }

  /** Returns the pieces of one box, each with its place in the list for an index. */
  private static Partition partition(List<Piece> pieces, int number) {
    return new ListedPartition(
        IntStream.range(0, pieces.size())
            .filter(n -> pieces.get(n).number() == number)
            .mapToObj(
                n ->
                    new Partition.Block(
                        pieces.get(n).rank(), n, Lattice.ONLY, pieces.get(n).inBox()))
            .toList());
  }

  private static CopyRegion locate(CopyRegion region, List<Piece> pieces) {
    return pieces.get(region.field()).locate(region);
  }
}
