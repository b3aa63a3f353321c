package gcl.internal.field;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.internal.os.Hash;
import gcl.internal.plan.Components;
import gcl.internal.plan.StridedCopy;
import gcl.internal.plan.StridedView;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Arithmetic;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.DeviceReducer;
import gcl.internal.topology.CartesianPartition;
import gcl.internal.topology.Lattice;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The ranks along an axis that a field lacks each hold a copy of the same cells. Whatever reads the
 * field as a whole takes the original, which is that of the rank with the axis's first cell, and
 * first sees that the others are the same. A rank with no cells along that axis has no say.
 */
public final class Replicas {

  private final FieldStorage field;
  private final Communicator comm;
  private final List<Axis> lacking;

  /** Is present if any cell is on several ranks. */
  private final Optional<Decomposition> replicated;

  public Replicas(FieldStorage field) {
    this.field = field;
    this.comm = field.gridState().communicator();
    IndexSpace space = field.gridState().space();
    this.lacking = space.axes().stream().filter(axis -> !layout().axes().contains(axis)).toList();
    this.replicated =
        space
            .global()
            .filter(grid -> lacking.stream().anyMatch(axis -> grid.split(axis).parts() > 1));
  }

  /** Returns whether a rank speaks for its points of the fields that have these axes. */
  public static boolean isOriginal(Decomposition points, List<Axis> axes, int rank) {
    return CartesianPartition.originals(points, axes).counterpartOf(rank) == rank;
  }

  /** Returns whether any cell is on several ranks. */
  public boolean exist() {
    return replicated.isPresent();
  }

  /** Returns whether this rank speaks for its cells. */
  public boolean isOriginal() {
    return original() == comm.rank();
  }

  /** Throws on all ranks if any copies differ. Collective. */
  public void requireAlike() {
    if (!exist()) {
      return;
    }
    long digest = digest();
    // Over the ranks that hold the same values, these cancel.
    long share =
        isIdle() ? 0 : isOriginal() ? (copies(replicated.orElseThrow()) - 1) * digest : -digest;
    if (comm.allReduce(share, Reduction.SUM) != 0) {
      boolean differs = comm.allGather(digest)[original()] != digest && !isIdle();
      Agreement.settle(
          comm,
          differs ? Optional.of(complaint()) : Optional.empty(),
          IllegalArgumentException::new);
    }
  }

  /** Gives the owned cells of every copy of another field the reduction of these. Collective. */
  public void combineInto(Replicas target, Reduction reduction) {
    requireFit(target);
    ScalarType type = field.signature().type();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment values = pack(arena);
      if (exist()) {
        if (isIdle()) {
          Arithmetic.of(type, reduction).fillWithIdentity(values);
        }
        field
            .gridState()
            .part(lacking, () -> comm.split(original(), 0))
            .allReduce(Span.of(values, type), reduction);
      }
      target.copy(values, false);
    }
  }

  private void requireFit(Replicas target) {
    FieldStorage other = target.field;
    if (field.equals(other)) {
      throw new IllegalArgumentException(
          field
              + " cannot take its own copies' result, which a later call would count again; give a second field");
    }
    Layout own = field.signature().layout();
    Layout theirs = other.signature().layout();
    if (!field.gridState().equals(other.gridState())
        || field.signature().type() != other.signature().type()
        || !lacking.equals(target.lacking)
        || !own.points().equals(theirs.points())
        || own.components() != theirs.components()) {
      throw new IllegalArgumentException(
          "%s is (%s) but field \"%s\" is (%s); combine into a field of the same grid, type, axes, staggering, levels and components"
              .formatted(field, field.signature(), other.name(), other.signature()));
    }
  }

  private String complaint() {
    String counts =
        field.gridState().space().axes().stream()
            .map(axis -> lacking.contains(axis) ? "1" : "0")
            .collect(Collectors.joining(", "));
    return "field \"%s\" lacks %s, and ranks %d and %d hold different values for the same cells; open the grid with ranks(%s) to keep whole columns, or call Global.combineCopies"
        .formatted(field.name(), lacking, original(), comm.rank(), counts);
  }

  /** Returns a hash of the owned values, which a device works out where they lie. */
  private long digest() {
    if (layout().owned().isEmpty()) {
      return 0;
    }
    if (field.signature().onDevice()) {
      DeviceMemory memory = field.deviceMemoryToRead();
      long digest = original();
      for (StridedView component : components()) {
        digest =
            Hash.mix(
                digest
                    + memory
                        .device()
                        .reducer()
                        .digest(new DeviceReducer.Operand(memory, component)));
      }
      return digest;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment packed = pack(arena);
      ScalarType type = field.signature().type();
      long digest = original();
      long cells = layout().owned().cells();
      for (long first = 0; first < cells * layout().components(); first += cells) {
        long ofComponent = 0;
        for (long n = 0; n < cells; n++) {
          ofComponent += Hash.mix(Hash.mix(n) ^ RawValues.get(packed, first + n, type));
        }
        digest = Hash.mix(digest + ofComponent);
      }
      return digest;
    }
  }

  /** Returns the owned values side by side. */
  private MemorySegment pack(Arena arena) {
    MemorySegment packed = arena.allocate(ownedBytes(), Long.BYTES);
    copy(packed, true);
    return packed;
  }

  /**
   * Returns each component of the owned cells with x fastest and z slowest, as ranks may lay them
   * out differently.
   */
  private List<StridedView> components() {
    List<Axis> order = layout().axes().stream().sorted().toList();
    return Components.ALL.each(layout()).stream()
        .map(one -> StridedView.of(layout(), layout().owned(), order, one))
        .toList();
  }

  /** Packs or unpacks the {@link #components}, one after the other. */
  private void copy(MemorySegment packed, boolean packs) {
    if (layout().owned().isEmpty()) {
      return;
    }
    long size = field.signature().type().bytes();
    List<StridedCopy> parts = new ArrayList<>();
    long first = 0;
    for (StridedView component : components()) {
      parts.addAll(StridedCopy.between(component, component.packedAt(first)));
      first += component.values();
    }
    try (HostView view = HostView.of(field)) {
      MemorySegment memory = view.all(!packs);
      for (StridedCopy part : parts) {
        for (int plane = 0; plane < part.planes(); plane++) {
          for (int row = 0; row < part.rows(); row++) {
            long inField = part.from().offset(row, plane) * size;
            long inBuffer = part.to().offset(row, plane) * size;
            if (packs) {
              MemorySegment.copy(memory, inField, packed, inBuffer, part.width() * size);
            } else {
              MemorySegment.copy(packed, inBuffer, memory, inField, part.width() * size);
            }
          }
        }
      }
      view.putBack();
    }
  }

  private Layout layout() {
    return field.signature().layout();
  }

  /** Returns the number of copies of a cell on ranks that are not idle. */
  private long copies(Decomposition grid) {
    return CartesianPartition.all(grid, layout().axes())
        .meeting(Lattice.ONLY, CartesianPartition.onAxes(grid.owned(comm.rank()), layout().axes()))
        .stream()
        .filter(copy -> !grid.owned(copy.rank()).isEmpty())
        .count();
  }

  private long ownedBytes() {
    return field.signature().layout().owned().cells() * field.signature().cellBytes();
  }

  private boolean isIdle() {
    Box owned = field.gridState().space().owned();
    return lacking.stream().anyMatch(axis -> owned.size(axis) == 0);
  }

  private int original() {
    return replicated
        .map(grid -> CartesianPartition.originals(grid, layout().axes()).counterpartOf(comm.rank()))
        .orElse(comm.rank());
  }
}
