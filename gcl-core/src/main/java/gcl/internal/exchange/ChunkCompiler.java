package gcl.internal.exchange;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.internal.exchange.Chunk.Op;
import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.Kernel;
import gcl.internal.kernel.ListKernel;
import gcl.internal.kernel.Move;
import gcl.internal.plan.Chunker;
import gcl.internal.plan.Chunker.Grain;
import gcl.internal.plan.Copy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns copies of cells into chunks of moves of bytes, and proves their bounds. */
final class ChunkCompiler {
  /** A twin is looked for among this many earlier moves, which cover a plane's other copies. */
  private static final int TWIN_SEARCH = 8;

  private final List<FieldSignature> signatures;
  private final List<Grain> grains;
  private final long chunkBytes;

  ChunkCompiler(BoundFields binding, long chunkBytes) {
    this.signatures = binding.signatures();
    this.grains = binding.grains();
    this.chunkBytes = chunkBytes;
  }

  /** Compiles copies from this rank's fields into buffers. */
  Chunk[] packing(List<Copy> copies) {
    return compile(copies, signatures, null);
  }

  /** Compiles copies from buffers into this rank's fields. */
  Chunk[] unpacking(List<Copy> copies) {
    return compile(copies, null, signatures);
  }

  /** Compiles copies from field to field. */
  Chunk[] direct(List<Copy> copies, List<FieldSignature> sources, List<FieldSignature> targets) {
    return compile(copies, sources, targets);
  }

  /** A side with no shapes is a buffer. There is always a chunk, so that every link signals. */
  private Chunk[] compile(
      List<Copy> copies,
      @Nullable List<FieldSignature> sources,
      @Nullable List<FieldSignature> targets) {
    // Cutting would reorder folds, and so make the last bits of a sum depend on the chunks' size.
    boolean whole = copies.isEmpty() || copies.stream().anyMatch(Copy::folds);
    return (whole ? Stream.of(copies) : Chunker.cut(copies, grains, chunkBytes).stream())
        .map(chunk -> chunk(chunk, sources, targets))
        .toArray(Chunk[]::new);
  }

  private Chunk chunk(
      List<Copy> copies,
      @Nullable List<FieldSignature> sources,
      @Nullable List<FieldSignature> targets) {
    long bytes = Chunker.bytes(copies, grains);
    List<Op> ops = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      Grain grain = grains.get(copy.field());
      List<Axis> order = copy.order(grain.axes());
      Side buffer = Side.inBuffer(offset, grain.cellBytes(), copy.from(), order, bytes);
      add(
          ops,
          copy,
          order,
          sources == null ? buffer : Side.inField(sources.get(copy.field()), copy.source(), order),
          targets == null
              ? buffer
              : Side.inField(targets.get(copy.target().field()), copy.target(), order));
      offset += copy.from().cells() * grain.cellBytes();
    }
    return new Chunk(ops.toArray(Op[]::new), bytes);
  }

  private void add(List<Op> ops, Copy copy, List<Axis> order, Side from, Side to) {
    long cell = grains.get(copy.field()).cellBytes();
    Box box = copy.from();
    int columns = box.size(order.get(0));
    int rows = box.size(order.get(1));
    int planes = box.size(order.get(2));
    if (from.rows().listed() || to.rows().listed()) {
      ops.add(op(copy, new Move(cell, columns, 1, from.alongRow(), to.alongRow()), from, to));
    } else if (to.cell() != cell) { // a transposition: the target has another fastest axis
      for (int plane = 0; plane < planes; plane++) {
        Move move = Move.of(cell, rows, columns, from.byColumns(plane), to.byColumns(plane));
        ops.add(op(copy, move, from, to));
      }
    } else {
      Move move = Move.of(cell * columns, rows, planes, from.walk(), to.walk());
      ops.add(op(copy, copy.folds() ? move : withTwin(ops, copy, move), from, to));
    }
  }

  private Op op(Copy copy, Move move, Side from, Side to) {
    Kernel kernel =
        copy.folds() || from.rows().listed() || to.rows().listed()
            ? new ListKernel(
                move, signatures.get(copy.field()).type(), copy.operator(), from.rows(), to.rows())
            : Kernel.of(move, from.rows().access(), to.rows().access());
    return new Op(
        copy.field(), copy.target().field(), move.within(from.bytes(), to.bytes()), kernel);
  }

  /** Takes a recent move that fits out of {@code ops}, and returns both as one. */
  private static Move withTwin(List<Op> ops, Copy copy, Move move) {
    for (int n = ops.size() - 1; n >= Math.max(0, ops.size() - TWIN_SEARCH); n--) {
      Op op = ops.get(n);
      if (op.source() == copy.field()
          && op.target() == copy.target().field()
          && !(op.kernel() instanceof ListKernel)
          && op.move().fits(move)) {
        return ops.remove(n).move().twinnedWith(move);
      }
    }
    return move;
  }
}
