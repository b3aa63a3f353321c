package gcl.internal.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Halo;
import gcl.internal.plan.Mirror.Run;
import gcl.internal.topology.Direction;
import gcl.internal.topology.IndexMap;
import gcl.internal.topology.Lattice;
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
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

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
 * @param wants gives the boxes that a block of a lattice wants
 * @param reach how far from a block the place to look for one can be
 * @param vector the direction of each component, or none for a scalar
 */
public record Planner(
    Topology topology,
    Partition sources,
    Partition targets,
    List<Axis> order,
    BiFunction<Lattice, Box, List<Piece>> wants,
    Halo reach,
    List<Axis> vector) {
  /** Sender and receiver both sort a message's copies like this. */
  private static final Comparator<Copy> BY_TARGET =
      Comparator.<Copy>comparingInt(copy -> copy.target().field())
          .thenComparingInt(copy -> copy.to().z0())
          .thenComparingInt(copy -> copy.to().y0())
          .thenComparingInt(copy -> copy.to().x0())
          .thenComparingInt(copy -> copy.source().field());

  /** A box that a block wants, the place to look for it, and any factors from a boundary. */
  record Piece(Seam seam, List<Integer> factors) {}

  /** Some points in a lattice's domain, or beyond its edges. */
  private record Place(Lattice lattice, Box box) {
    boolean meets(Seam seam) {
      return lattice.equals(seam.lattice()) && !box.intersect(seam.source()).isEmpty();
    }
  }

  /**
   * Returns a rank's copies into the ghosts of these fields that have an owner, or feed a mirror.
   */
  public static Plan halo(Blocks blocks, List<GhostSpec> specs, Plan.Sources sources) {
    return halo(blocks, specs, sources, Mirror::fetches);
  }

  /** Does the same for a grid, none of whose fields reads another. */
  public static Plan halo(Decomposition grid, int rank, List<GhostSpec> specs) {
    return halo(Blocks.of(grid, rank), specs, Plan.Sources.OWN);
  }

  /** Returns a rank's ghosts of these fields that face a gap, by their places in a plan. */
  public static List<CopyRegion> gaps(Blocks blocks, List<GhostSpec> specs) {
    Map<GhostSpec, List<CopyRegion>> known = new HashMap<>();
    List<CopyRegion> regions = new ArrayList<>();
    for (int field = 0; field < specs.size() && blocks.hasGaps(); field++) {
      for (CopyRegion region :
          known.computeIfAbsent(
              specs.get(field),
              spec -> ofGhosts(blocks, spec, Mirror::fetches).gaps(blocks.rank()))) {
        regions.add(region.in(region.field() * specs.size() + field));
      }
    }
    return regions;
  }

  private static Planner ofGhosts(
      Blocks blocks, GhostSpec spec, BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    return ofGhosts(
        blocks.connectivity().topology(spec),
        blocks.partition(spec),
        tile -> spec.onTile(blocks, tile),
        beyondWalls);
  }

  /** Returns the planner that copies all points of a domain from one partition to another. */
  public static Planner between(Partition from, Partition to, Box domain, List<Axis> order) {
    return new Planner(
        new Topology.Single(domain, List.of()),
        from,
        to,
        order,
        (_, box) -> List.of(new Piece(Seam.identity(box), List.of())),
        Halo.NONE,
        List.of());
  }

  /** Returns the planner of a field's ghosts, given its need on each tile. */
  static Planner ofGhosts(
      Topology topology,
      Partition partition,
      IntFunction<GhostSpec> onTile,
      BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    GhostSpec spec = onTile.apply(0);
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
        (lattice, owned) ->
            wanted(
                lattice,
                topology.domain(lattice),
                owned,
                onTile.apply(lattice.tile()),
                beyondWalls),
        reach,
        spec.vector());
  }

  /**
   * Is like the other {@code halo}, but {@code beyondWalls} says what is copied to those ghosts.
   */
  static Plan halo(
      Blocks blocks,
      List<GhostSpec> specs,
      Plan.Sources sources,
      BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    return halo(
        specs.stream().map(spec -> spec.withMirrorSources(blocks)).toList(),
        sources,
        spec -> ofGhosts(blocks, spec, beyondWalls).plan(blocks.rank()).withoutCopiesInPlace());
  }

  /** Joins the plans of fields and of their components, and asks for each distinct one once. */
  public static Plan halo(
      List<GhostSpec> specs, Plan.Sources sources, Function<GhostSpec, Plan> ofCells) {
    Map<GhostSpec, Plan> known = new HashMap<>();
    Function<GhostSpec, Plan> plans = spec -> known.computeIfAbsent(spec, ofCells);
    return Plan.together(
        specs.stream()
            .map(
                spec ->
                    spec.offsets().size() > 1
                        ? Plan.ofComponents(
                            spec.offsets().size(), n -> plans.apply(spec.ofComponent(n)))
                        : plans.apply(spec))
            .toList(),
        sources);
  }

  /** Returns a rank's share of the copies. */
  public Plan plan(int rank) {
    SortedMap<Integer, PeerCopies> byPeer = new TreeMap<>();
    for (Block target : targets.blocksOf(rank)) {
      for (Piece piece : pieces(target, _ -> true)) {
        for (Block source : sources.meeting(piece.seam.lattice(), piece.seam.source())) {
          add(PeerCopies.in(byPeer, source.rank()).incoming(), piece, source, target);
        }
      }
    }
    Map<Lattice, List<Block>> known = new HashMap<>();
    Function<Lattice, List<Block>> own =
        lattice -> known.computeIfAbsent(lattice, _ -> sources.blocksOf(rank, lattice));
    List<Place> images = imagesOf(own);
    for (Block target : receivers(images, rank)) {
      for (Piece piece :
          pieces(target, seam -> images.stream().anyMatch(image -> image.meets(seam)))) {
        for (Block source : own.apply(piece.seam.lattice())) {
          add(PeerCopies.in(byPeer, target.rank()).outgoing(), piece, source, target);
        }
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

  /** Returns the regions that a rank wants of the gaps, which no copy fills. */
  public List<CopyRegion> gaps(int rank) {
    List<CopyRegion> regions = new ArrayList<>();
    for (Block target : targets.blocksOf(rank)) {
      for (Piece piece : pieces(target, _ -> true)) {
        for (Box gap : sources.gaps(piece.seam.lattice(), piece.seam.source())) {
          Box box = piece.seam.from(gap).orElseThrow().box();
          regions.add(new CopyRegion(target.index(), box, Direction.ascending(order)));
        }
      }
    }
    return regions;
  }

  /** Returns some of what a block wants, in pieces whose sources have owners. */
  private List<Piece> pieces(Block target, Predicate<Seam> chosen) {
    List<Piece> pieces = new ArrayList<>();
    for (Piece wanted : wants.apply(target.lattice(), target.box())) {
      if (chosen.test(wanted.seam)) {
        topology.resolve(
            wanted.seam,
            seam -> {
              pieces.add(new Piece(seam, wanted.factors));
              Topology.requireFew(pieces.size());
            });
      }
    }
    return pieces;
  }

  /** Returns all places that stand for points of some blocks, in a domain or beyond its seams. */
  private List<Place> imagesOf(Function<Lattice, List<Block>> blocks) {
    List<Place> images = new ArrayList<>();
    for (Lattice lattice : topology.lattices()) {
      for (Piece wanted : wants.apply(lattice, topology.domain(lattice))) {
        for (Seam seam : topology.resolve(Seam.identity(lattice, wanted.seam.source()))) {
          for (Block block : blocks.apply(seam.lattice())) {
            seam.from(block.box()).ifPresent(part -> images.add(new Place(lattice, part.box())));
          }
        }
        Topology.requireFew(images.size());
      }
    }
    return images;
  }

  /** Returns the blocks of other ranks that are within reach of these places. */
  private Set<Block> receivers(List<Place> places, int rank) {
    Set<Block> receivers = new HashSet<>();
    places.forEach(
        place -> receivers.addAll(targets.meeting(place.lattice, place.box.grow(reach))));
    receivers.removeIf(block -> block.rank() == rank);
    return receivers;
  }

  /** Adds the copy of the part of a piece that comes from {@code source}, if there is one. */
  private void add(List<Copy> copies, Piece piece, Block source, Block target) {
    Optional<Seam> part = piece.seam.from(source.box());
    if (part.isPresent()) {
      IndexMap turn = piece.seam.turn();
      List<Integer> signs =
          vector.stream().map(axis -> turn.apply(axis).descending() ? -1 : 1).toList();
      copies.add(
          Copy.of(part.get(), order)
              .between(source.index(), target.index())
              .times(product(piece.factors, signs)));
    }
  }

  /** Returns the products of two lists of factors, either of which is empty if all are 1. */
  private static List<Integer> product(List<Integer> these, List<Integer> those) {
    List<Integer> all =
        these.isEmpty() || those.isEmpty()
            ? (these.isEmpty() ? those : these)
            : IntStream.range(0, these.size()).mapToObj(n -> these.get(n) * those.get(n)).toList();
    return all.stream().allMatch(factor -> factor == 1) ? List.of() : all;
  }

  /** Returns the products of each axis's runs, but for edges and corners that are not wanted. */
  private static List<Piece> wanted(
      Lattice lattice,
      Box domain,
      Box owned,
      GhostSpec spec,
      BiFunction<Mirror, Box, List<Run>> beyondWalls) {
    record Product(Box box, IndexMap map, List<Integer> factors, boolean ghost) {}
    List<Product> products = List.of(new Product(owned, IndexMap.IDENTITY, List.of(), false));
    for (Axis axis : spec.axes()) {
      var mirror = new Mirror(domain.size(axis), axis, spec);
      List<Run> runs = new ArrayList<>(mirror.around(owned));
      runs.addAll(beyondWalls.apply(mirror, owned));
      Topology.requireFew((double) products.size() * runs.size());
      List<Product> next = new ArrayList<>();
      for (Product product : products) {
        for (Run run : runs) {
          if (spec.corners() || !product.ghost || !run.ghost()) {
            next.add(
                new Product(
                    product.box.with(axis, run.to(), run.to() + run.length()),
                    product.map.andThen(IndexMap.shift(axis, run.from() - run.to())),
                    product(product.factors, run.factors()),
                    product.ghost || run.ghost()));
          }
        }
      }
      products = next;
    }
    Box reached = spec.reachedFrom(owned);
    return products.stream()
        .map(
            each ->
                new Piece(
                    new Seam(
                        each.ghost ? each.box.intersect(reached) : each.box,
                        lattice,
                        each.map,
                        IndexMap.IDENTITY),
                    each.factors))
        .filter(piece -> !piece.seam.box().isEmpty())
        .toList();
  }
}
