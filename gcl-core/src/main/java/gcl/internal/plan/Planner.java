package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.plan.Mirror.Run;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.IndexMap;
import gcl.internal.topology.Partition;
import gcl.internal.topology.Partition.Block;
import gcl.internal.topology.Seam;
import gcl.internal.topology.Topology;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Plans the copies of one field: it takes the boxes that each block wants, follows them through the
 * seams, and cuts them by the blocks that own their sources. Its cost follows a rank's neighbours,
 * not the number of ranks.
 *
 * <p>There is no code for "the left neighbour" or "the corner". Uneven splits, a rank that is its
 * own neighbour, wide halos and empty ranks all fall out of the intersections. In its plans a
 * field's place is the index of its block.
 *
 * @param order the axes of the targets, in the order in which copies walk them
 * @param wants gives the boxes that a block wants, each with the place to start looking for it
 * @param reach how far from a block such a place can be
 */
public record Planner(
    Topology topology,
    Partition sources,
    Partition targets,
    List<Axis> order,
    Function<Box, List<Seam>> wants,
    Halo reach) {
  /** Sender and receiver both sort a message's copies like this. */
  private static final Comparator<Copy> BY_TARGET =
      Comparator.<Copy>comparingInt(copy -> copy.target().field())
          .thenComparingInt(copy -> copy.to().z0())
          .thenComparingInt(copy -> copy.to().y0())
          .thenComparingInt(copy -> copy.to().x0())
          .thenComparingInt(copy -> copy.source().field());

  /**
   * Returns a rank's copies into the ghosts of these fields that have an owner, or feed a mirror.
   */
  public static Plan halo(Decomposition grid, int rank, List<GhostSpec> specs) {
    return halo(grid, rank, specs, Mirror::fetches);
  }

  /**
   * Returns a rank's copies from the field in place 0 to the differently decomposed one in place 1.
   * Where they lack an axis, the originals are sent to all copies.
   */
  public static Plan redistribution(
      Decomposition from, Decomposition to, List<Axis> order, int rank) {
    return new Planner(
            Topology.periodic(CartesianPartition.onAxes(from.domain(), order), List.of()),
            CartesianPartition.originals(from, order),
            CartesianPartition.all(to, order),
            order,
            box -> List.of(Seam.identity(box)),
            Halo.NONE)
        .plan(rank)
        .map(copy -> copy.between(0, 1));
  }

  /** Returns the planner of a field's ghosts. A field is its own source, in the same partition. */
  static Planner ofGhosts(
      Topology topology,
      Partition partition,
      GhostSpec spec,
      BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    Halo reach = Halo.NONE;
    for (Axis axis : spec.axes()) {
      // A mirror's source can lie on the other side of its ghost's block.

      int lines = Math.max(spec.widths().minus(axis), spec.widths().plus(axis));
      reach = reach.with(axis, lines, lines);
    }
    return new Planner(
        topology,
        partition,
        partition,
        spec.axes(),
        owned -> wanted(topology.domain(), owned, spec, beyondWalls),
        reach);
  }

  /**
   * Is like the other {@code halo}, but {@code beyondWalls} says what is copied to those ghosts.
   */
  static Plan halo(
      Decomposition grid,
      int rank,
      List<GhostSpec> specs,
      BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    Map<GhostSpec, Plan> plans = new HashMap<>();
    for (GhostSpec spec : specs) {
      if (!plans.containsKey(spec)) {
        Decomposition points = spec.points().on(grid);
        Partition layer = CartesianPartition.layerOf(rank, points, spec.axes());
        Planner planner = ofGhosts(Topology.of(points, spec.axes()), layer, spec, beyondWalls);
        plans.put(spec, planner.plan(rank).withoutCopiesInPlace());
      }
    }
    return Plan.together(specs.stream().map(plans::get).toList());
  }

  /** Returns a rank's share of the copies. */
  public Plan plan(int rank) {
    SortedMap<Integer, PeerCopies> byPeer = new TreeMap<>();
    List<Block> own = sources.blocksOf(rank);
    for (Block target : targets.blocksOf(rank)) {
      for (Seam piece : pieces(target, _ -> true)) {
        for (Block source : sources.meeting(piece.source())) {
          add(PeerCopies.in(byPeer, source.rank()).incoming(), piece, source, target);
        }
      }
    }
    List<Box> images = imagesOf(own);
    for (Block target : receivers(images, rank)) {
      for (Seam piece : pieces(target, place -> meetsAny(place, images))) {

        own.forEach(
            source -> add(PeerCopies.in(byPeer, target.rank()).outgoing(), piece, source, target));
      }
    }
    for (PeerCopies copies : byPeer.values()) {
      copies.incoming().sort(BY_TARGET);
      copies.outgoing().sort(BY_TARGET);
    }
    List<Copy> local = PeerCopies.in(byPeer, rank).incoming();
    byPeer.remove(rank);
    return new Plan(local, List.copyOf(byPeer.values()));
  }

  /** Returns what a block wants from some places, in pieces whose sources have owners. */
  private List<Seam> pieces(Block target, Predicate<Box> places) {
    List<Seam> pieces = new ArrayList<>();
    for (Seam wanted : wants.apply(target.box())) {
      if (places.test(wanted.source())) {
        pieces.addAll(topology.resolve(wanted));
        Topology.requireFew(pieces.size());
      }
    }
    return pieces;
  }

  /**
   * Returns all places that stand for points of these blocks, in the domain or beyond its seams.
   */
  private List<Box> imagesOf(List<Block> blocks) {
    List<Box> images = new ArrayList<>();
    for (Seam wanted : wants.apply(topology.domain())) {
      for (Seam piece : topology.resolve(Seam.identity(wanted.source()))) {
        blocks.forEach(block -> piece.from(block.box()).ifPresent(part -> images.add(part.box())));
      }
      Topology.requireFew(images.size());
    }
    return images;
  }

  /** Returns the blocks of other ranks that are within reach of these places. */
  private Set<Block> receivers(List<Box> places, int rank) {
    Set<Block> receivers = new HashSet<>();
    places.forEach(place -> receivers.addAll(targets.meeting(place.grow(reach))));
    receivers.removeIf(block -> block.rank() == rank);
    return receivers;
  }

  private static boolean meetsAny(Box box, List<Box> others) {
    return others.stream().anyMatch(other -> !other.intersect(box).isEmpty());
  }

  /** Adds the copy of the part of a piece that comes from {@code source}, if there is one. */
  private void add(List<Copy> copies, Seam piece, Block source, Block target) {
    piece
        .from(source.box())
        .ifPresent(
            part -> copies.add(Copy.of(part, order).between(source.index(), target.index())));
  }

  /** Returns the products of each axis's runs, but for edges and corners that are not wanted. */
  private static List<Seam> wanted(
      Box domain, Box owned, GhostSpec spec, BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    record Product(Seam seam, boolean ghost) {}
    List<Product> products = List.of(new Product(Seam.identity(owned), false));
    for (Axis axis : spec.axes()) {
      var mirror = new Mirror(domain.size(axis), axis, spec);
      List<Run> runs = new ArrayList<>(mirror.around(owned));
      runs.addAll(beyondWalls.apply(mirror, owned));
      Topology.requireFew((double) products.size() * runs.size());
      List<Product> next = new ArrayList<>();
      for (Product product : products) {
        for (Run run : runs) {
          if (spec.corners() || !product.ghost || !run.ghost()) {
            Box box = product.seam.box().with(axis, run.to(), run.to() + run.length());
            IndexMap map = product.seam.map().andThen(IndexMap.shift(axis, run.from() - run.to()));
            next.add(new Product(new Seam(box, map), product.ghost || run.ghost()));
          }
        }
      }
      products = next;
    }
    return products.stream().map(Product::seam).toList();
  }
}
