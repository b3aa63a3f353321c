package gcl.internal.topology;

import gcl.geometry.Box;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * The points of a field, and the seams by which its edges are joined. A point in the box of a seam
 * is a copy, even if it lies in the domain. Where boxes overlap, the first seam counts.
 */
public interface Topology {
  /** As far as the widest halo reaches. */
  int BEYOND = 1 << 24;

  /** Only a halo that wraps around its domain dozens of times comes near this. */
  int MOST_PIECES = 1 << 17;

  /** A topology of one lattice. */
  record Single(Box domain, List<Seam> seams) implements Topology {
    @Override
    public List<Lattice> lattices() {
      return List.of(Lattice.ONLY);
    }

    @Override
    public Box domain(Lattice lattice) {
      return domain;
    }

    @Override
    public List<Seam> seams(Lattice lattice) {
      return seams;
    }
  }

  /** Returns the field's own lattices, one for each tile. */
  List<Lattice> lattices();

  Box domain(Lattice lattice);

  /** Returns the seams whose boxes lie on a lattice. */
  List<Seam> seams(Lattice lattice);

  /** Refuses a halo that falls into more pieces than any sensible one. */
  static void requireFew(double pieces) {
    if (pieces > MOST_PIECES) {
      throw new IllegalArgumentException(
          "the halo falls into more than %d pieces on this grid; use a narrower one"
              .formatted(MOST_PIECES));
    }
  }

  /** Returns the parts of a box in a lattice's domain whose points are no copies. */
  default List<Box> originalsIn(Lattice lattice, Box box) {
    List<Box> originals = box.isEmpty() ? List.of() : List.of(box);
    for (Seam seam : seams(lattice)) {
      if (!seam.box().intersect(box).isEmpty()) {
        originals = originals.stream().flatMap(part -> part.without(seam.box()).stream()).toList();
      }
    }
    return originals;
  }

  /**
   * Follows seams from the sources of {@code start} until they are points that have an owner, and
   * returns the pieces that it falls into. Points beyond an edge with no seam are left out.
   */
  default List<Seam> resolve(Seam start) {
    List<Seam> resolved = new ArrayList<>();
    resolve(start, resolved::add);
    return resolved;
  }

  /**
   * Hands on those pieces one by one, so that {@code resolved} can refuse too many before they fill
   * the heap.
   */
  default void resolve(Seam start, Consumer<Seam> resolved) {
    Deque<Seam> open = new ArrayDeque<>(start.box().isEmpty() ? List.of() : List.of(start));
    for (int crossings = 0; !open.isEmpty(); ) {
      Seam piece = open.pop();
      Box source = piece.source();
      Optional<Seam> next =
          seams(piece.lattice()).stream()
              .filter(seam -> !seam.box().intersect(source).isEmpty())
              .findFirst();
      if (next.isEmpty()) {
        piece.from(domain(piece.lattice())).ifPresent(resolved);
        continue;
      }
      requireFew(++crossings); // which also ends a chain of seams that goes in a circle
      Seam crossing = piece.from(next.get().box()).orElseThrow();
      open.push(crossing.andThen(next.get()));
      piece.box().without(crossing.box()).forEach(rest -> open.push(piece.on(rest)));
    }
  }
}
