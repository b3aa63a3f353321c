package gcl.route;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.kernel.Access;
import gcl.kernel.Kernel;
import gcl.kernel.Move;
import gcl.kernel.Walk;
import gcl.memory.Layout;
import gcl.plan.Chunker;
import gcl.plan.Chunker.Grain;
import gcl.plan.Copy;
import gcl.route.Chunk.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns copies of cells into chunks of moves of bytes, and proves their bounds. */
final class ChunkCompiler {
  /** A twin is looked for among this many earlier moves, which cover a plane's other copies. */
  private static final int TWIN_SEARCH = 8;

  private final List<Shape> shapes;
  private final List<Grain> grains;
  private final long chunkBytes;

  ChunkCompiler(List<Shape> shapes, long chunkBytes) {
    this.shapes = shapes;
    this.grains = shapes.stream().map(Shape::grain).toList();
    this.chunkBytes = chunkBytes;
  }

  /** Compiles copies from this rank's fields into buffers. */
  Chunk[] packing(List<Copy> copies) {
    return compile(copies, shapes, null);
  }

  /** Compiles copies from buffers into this rank's fields. */
  Chunk[] unpacking(List<Copy> copies) {
    return compile(copies, null, shapes);
  }

  /** Compiles copies from field to field. */
  Chunk[] direct(List<Copy> copies, List<Shape> sources, List<Shape> targets) {
    return compile(copies, sources, targets);
  }

  /** A side with no shapes is a buffer. There is always a chunk, so that every link signals. */
  private Chunk[] compile(
      List<Copy> copies, @Nullable List<Shape> sources, @Nullable List<Shape> targets) {
    List<List<Copy>> cut = Chunker.cut(copies, grains, chunkBytes);
    return (cut.isEmpty() ? Stream.of(List.<Copy>of()) : cut.stream())
        .map(chunk -> chunk(chunk, sources, targets))
        .toArray(Chunk[]::new);
  }

  private Chunk chunk(
      List<Copy> copies, @Nullable List<Shape> sources, @Nullable List<Shape> targets) {
    long bytes = Chunker.bytes(copies, grains);
    List<Op> ops = new ArrayList<>();
    long offset = 0;
    for (Copy copy : copies) {
      Shape shape = shapes.get(copy.field());
      List<Axis> order = order(shape.layout());
      long rowBytes = copy.from().size(order.get(0)) * shape.cellBytes();
      int rows = copy.from().size(order.get(1));
      int planes = copy.from().size(order.get(2));
      var buffer =
          new Side(new Walk(offset, rowBytes, rowBytes * rows, 0), bytes, Access.UNCHECKED);
      Side from = sources == null ? buffer : Side.of(sources.get(copy.field()), copy.from(), order);
      Side to = targets == null ? buffer : Side.of(targets.get(copy.field()), copy.to(), order);
      Move move = withTwin(ops, copy.field(), Move.of(rowBytes, rows, planes, from.walk, to.walk));
      ops.add(
          new Op(
              copy.field(),
              move.within(from.bytes, to.bytes),
              Kernel.of(move, from.access, to.access)));
      offset += rowBytes * rows * planes;
    }
    return new Chunk(ops.toArray(Op[]::new), bytes);
  }

  /** Takes a recent move that fits out of {@code ops}, and returns both as one. */
  private static Move withTwin(List<Op> ops, int field, Move move) {
    for (int n = ops.size() - 1; n >= Math.max(0, ops.size() - TWIN_SEARCH); n--) {
      if (ops.get(n).field() == field && ops.get(n).move().fits(move)) {
        return ops.remove(n).move().twinnedWith(move);
      }
    }
    return move;
  }

  /** Returns all three axes, the field's own first. */
  private static List<Axis> order(Layout layout) {
    return Stream.concat(layout.axes().stream(), Stream.of(Axis.values())).distinct().toList();
  }

  private record Side(Walk walk, long bytes, Access access) {
    static Side of(Shape shape, Box box, List<Axis> order) {
      Layout layout = shape.layout();
      long size = shape.type().bytes();
      var walk =
          new Walk(
              layout.index(box.x0(), box.y0(), box.z0()) * size,
              layout.stride(order.get(1)) * size,
              layout.stride(order.get(2)) * size,
              0);
      return new Side(walk, shape.bytes(), shape.access());
    }
  }
}
