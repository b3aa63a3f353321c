package gcl.inside;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.geometry.Split;
import gcl.grid.GridField;
import gcl.internal.field.FieldStorage;
import gcl.internal.os.NativeBuffer;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Arithmetic;
import gcl.internal.runtime.Hash;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The ranks along an axis that a field lacks each hold a copy of the same cells. Whatever reads the
 * field as a whole takes the original, which is that of the rank with the axis's first cell, and
 * first sees that the others are the same. A rank with no cells along that axis has no say.
 */
public final class Copies {
  private interface RowCopy {
    void copy(long inField, long packed, long bytes);
  }

  private final FieldStorage field;
  private final Communicator comm;
  private final Decomposition grid;
  private final List<Axis> lacking;

  public Copies(GridField field) {
    this.field = Inside.storage(field);
    this.comm = field.grid().communicator();
    this.grid = field.grid().decomposition();
    this.lacking =
        grid.axes().stream().filter(axis -> !field.layout().axes().contains(axis)).toList();
  }

  /** Returns whether any cell is on several ranks. */
  public boolean exist() {
    return lacking.stream().anyMatch(axis -> grid.split(axis).parts() > 1);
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
    long share = isIdle() ? 0 : isOriginal() ? (count() - 1) * digest : -digest;
    if (comm.allReduce(share, Reduction.SUM) != 0) {
      boolean differs = comm.allGather(digest)[original()] != digest && !isIdle();
      Agreement.settle(
          comm,
          differs ? Optional.of(complaint()) : Optional.empty(),
          IllegalArgumentException::new);
    }
  }

  /** Gives the owned cells of every copy of another field the reduction of these. Collective. */
  public void combineInto(Copies target, Reduction reduction) {
    requireFit(target);
    ScalarType type = field.signature().type();
    try (NativeBuffer whole = onHost();
        Arena arena = Arena.ofConfined()) {
      MemorySegment values = pack(whole.segment(), arena).asSlice(0, ownedBytes());
      if (exist()) {
        if (isIdle()) {
          Arithmetic.of(type, reduction).fillWithIdentity(values);
        }
        field
            .gridState()
            .part(lacking, () -> comm.split(original(), 0))
            .allReduce(Span.of(values, type), reduction);
      }
      target.unpack(values);
    }
  }

  private void requireFit(Copies target) {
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
        || !own.staggered().equals(theirs.staggered())
        || own.components() != theirs.components()) {
      throw new IllegalArgumentException(
          "%s is (%s) but field \"%s\" is (%s); combine into a field of the same grid, type, axes, staggering and components"
              .formatted(field, field.signature(), other.name(), other.signature()));
    }
  }

  private String complaint() {
    String counts =
        grid.axes().stream()
            .map(axis -> lacking.contains(axis) ? "1" : "0")
            .collect(Collectors.joining(", "));
    return "field \"%s\" lacks %s, and ranks %d and %d hold different values for the same cells; open the grid with ranks(%s) to keep whole columns, or call Global.combineCopies"
        .formatted(field.name(), lacking, original(), comm.rank(), counts);
  }

  private long digest() {
    try (NativeBuffer whole = onHost();
        Arena arena = Arena.ofConfined()) {
      MemorySegment packed = pack(whole.segment(), arena);
      long digest = original();
      for (long at = 0; at < packed.byteSize(); at += Long.BYTES) {
        digest = Hash.mix(digest + 1) ^ packed.get(JAVA_LONG, at);
      }
      return Hash.mix(digest);
    }
  }

  private NativeBuffer onHost() {
    if (!field.signature().onDevice()) {
      return new NativeBuffer(field.segment(), () -> {});
    }
    NativeBuffer block = NativeBuffer.allocate(field.signature().bytes());
    field.deviceMemory().download(block.segment());
    return block;
  }

  /** Returns the owned values side by side, and zeros up to a whole number of words. */
  private MemorySegment pack(MemorySegment whole, Arena arena) {
    MemorySegment packed = arena.allocate(JAVA_LONG, Math.ceilDiv(ownedBytes(), Long.BYTES));
    forEachRow((at, to, bytes) -> MemorySegment.copy(whole, at, packed, to, bytes));
    return packed;
  }

  private void unpack(MemorySegment packed) {
    try (NativeBuffer whole = onHost()) {
      forEachRow((at, from, bytes) -> MemorySegment.copy(packed, from, whole.segment(), at, bytes));
      if (field.signature().onDevice()) {
        field.deviceMemory().upload(whole.segment());
      }
    }
  }

  /** Visits the cells with x fastest and z slowest, as ranks may lay them out differently. */
  private void forEachRow(RowCopy copy) {
    Layout layout = field.signature().layout();
    Box owned = layout.owned();
    if (owned.isEmpty()) {
      return;
    }
    Axis fastest = layout.axes().getFirst();
    int cells = fastest == Collections.min(layout.axes()) ? owned.size(fastest) : 1;
    long bytes = cells * field.signature().cellBytes();
    long[] packed = {0};
    owned
        .with(fastest, owned.begin(fastest), owned.end(fastest) - cells + 1)
        .forEach(
            (i, j, k) -> {
              copy.copy(layout.index(i, j, k) * field.signature().type().bytes(), packed[0], bytes);
              packed[0] += bytes;
            });
  }

  private long ownedBytes() {
    return field.signature().layout().owned().cells() * field.signature().cellBytes();
  }

  private boolean isIdle() {
    Box owned = grid.owned(comm.rank());
    return lacking.stream().anyMatch(axis -> owned.size(axis) == 0);
  }

  /** Returns the number of copies of a cell on ranks that are not idle. */
  private long count() {
    long count = 1;
    for (Axis axis : lacking) {
      Split split = grid.split(axis);
      count *= IntStream.range(0, split.parts()).filter(n -> split.end(n) > split.begin(n)).count();
    }
    return count;
  }

  private int original() {
    return grid.processGrid().rank(place(X), place(Y), place(Z));
  }

  private int place(Axis axis) {
    return lacking.contains(axis)
        ? grid.split(axis).partOf(0)
        : grid.processGrid().coordinate(comm.rank(), axis);
  }
}
