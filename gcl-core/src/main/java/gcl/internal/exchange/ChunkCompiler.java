package gcl.internal.exchange;

import gcl.internal.exchange.Chunk.Op;
import gcl.internal.field.FieldSignature;
import gcl.internal.kernel.Access;
import gcl.internal.kernel.Kernel;
import gcl.internal.kernel.ListKernel;
import gcl.internal.kernel.Move;
import gcl.internal.kernel.Rows;
import gcl.internal.kernel.Sign;
import gcl.internal.kernel.Walk;
import gcl.internal.plan.Chunker;
import gcl.internal.plan.Copy;
import gcl.internal.plan.CopyRegion;
import gcl.internal.plan.IndexList;
import gcl.internal.plan.PeerCopies;
import gcl.internal.plan.StridedCopy;
import gcl.internal.plan.StridedView;
import gcl.memory.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns copies of cells into chunks of moves of bytes, and proves their bounds. */
final class ChunkCompiler {
  /** A twin is looked for among this many earlier moves, which cover a plane's other copies. */
  private static final int TWIN_SEARCH = 8;

  /** So many rows in one pass repay a further move for a row that is left over. */
  private static final int FEWEST_ROWS_TO_SPLIT = 16;

  /** One end of a copy: in a field, or in the buffer that holds its chunk, so many bytes in. */
  private record Side(StridedView view, long offset, Access access, long memoryBytes) {
    static Side inField(List<FieldSignature> fields, CopyRegion region) {
      FieldSignature field = fields.get(region.field());
      StridedView view = StridedView.of(field.layout(), region);
      // A move knows nothing of a list, whose cells the view has proved to lie in the field.
      return new Side(
          view, 0, field.access(), view.list() == null ? field.bytes() : Long.MAX_VALUE);
    }

    Rows rows() {
      IndexList list = view.list();
      return list == null
          ? Rows.inOrder(access)
          : new Rows(access, list.indices(), view.firstListed());
    }
  }

  private final List<FieldSignature> fields;
  private final long chunkBytes;

  /** Takes the signatures of this rank's fields. */
  ChunkCompiler(List<FieldSignature> fields, long chunkBytes) {
    this.fields = fields;
    this.chunkBytes = chunkBytes;
  }

  /** Compiles the copies to and from a peer to pass through buffers. */
  PeerChunks buffered(PeerCopies copies) {
    Chunk[] packs = compile(copies.outgoing(), fields, null);
    Chunk[] unpacks = compile(copies.incoming(), null, fields);
    int count = Math.max(packs.length, unpacks.length);
    return new PeerChunks(copies.peer(), Chunk.padded(packs, count), Chunk.padded(unpacks, count));
  }

  /** Compiles copies from field to field. */
  Chunk[] direct(List<Copy> copies, List<FieldSignature> sources, List<FieldSignature> targets) {
    return compile(copies, sources, targets);
  }

  /** Compiles copies between this rank's fields. */
  Chunk[] local(List<Copy> copies) {
    return compile(copies, fields, fields);
  }

  /** A side with no fields is a buffer. There is always a chunk, so that every link signals. */
  private Chunk[] compile(
      List<Copy> copies,
      @Nullable List<FieldSignature> sources,
      @Nullable List<FieldSignature> targets) {
    List<FieldSignature> known = sources == null ? Objects.requireNonNull(targets) : sources;
    Function<Copy, CopyRegion> inField = sources == null ? Copy::target : Copy::source;
    ToLongFunction<Copy> size =
        copy -> known.get(inField.apply(copy).field()).bytes(inField.apply(copy));
    // Cutting would reorder what is combined, and so make a sum's last bits depend on the chunks.
    boolean whole = copies.isEmpty() || copies.stream().anyMatch(Copy::combines);
    List<Chunk> chunks = new ArrayList<>();
    for (List<Copy> chunk : whole ? List.of(copies) : Chunker.cut(copies, size, chunkBytes)) {
      long bytes = chunk.stream().mapToLong(size).sum();
      List<Op> ops = new ArrayList<>();
      long offset = 0;
      for (Copy copy : chunk) {
        Side field = Side.inField(known, inField.apply(copy));
        var buffer = new Side(field.view.packedAt(0), offset, Access.UNCHECKED, bytes);
        Side to = targets == null ? buffer : Side.inField(targets, copy.target());
        ScalarType type = known.get(inField.apply(copy).field()).type();
        if (sources != null && !copy.factors().isEmpty()) {
          addWithSigns(ops, copy, type, field, to);
        } else {
          add(ops, copy, type, sources == null ? buffer : field, to);
        }
        offset += size.applyAsLong(copy);
      }
      chunks.add(new Chunk(withRepeatsJoined(ops).toArray(Op[]::new), bytes));
    }
    return chunks.toArray(Chunk[]::new);
  }

  private static void add(List<Op> ops, Copy copy, ScalarType type, Side from, Side to) {
    List<StridedCopy> parts = StridedCopy.between(from.view, to.view);
    boolean listed = from.rows().listed() || to.rows().listed();
    for (StridedCopy part : parts) {
      long rowBytes = part.width() * type.bytes();
      Walk reads = Walk.of(part.from(), type, from.offset);
      Walk writes = Walk.of(part.to(), type, to.offset);
      Move move =
          listed
              ? new Move(rowBytes, part.rows(), 1, reads, writes)
              : Move.of(rowBytes, part.rows(), part.planes(), reads, writes);
      Kernel kernel;
      if (listed || copy.combines()) {
        kernel = new ListKernel(move, type, copy.operator(), from.rows(), to.rows());
      } else {
        move =
            from.view.hasDenseRows() && to.view.hasDenseRows()
                ? withTwin(ops, copy, move, from, to)
                : move.withLongPlanes();
        kernel = Kernel.of(move, from.access, to.access);
      }
      ops.add(
          new Op(
              copy.source().field(),
              copy.target().field(),
              move.within(from.memoryBytes, to.memoryBytes),
              kernel));
    }
  }

  /** Values get their signs as they leave their field, one component at a time. */
  private static void addWithSigns(List<Op> ops, Copy copy, ScalarType type, Side from, Side to) {
    for (int component = 0; component < copy.factors().size(); component++) {
      Sign sign = Sign.of(copy.factors().get(component), type);
      for (StridedCopy part :
          StridedCopy.byCells(from.view.component(component), to.view.component(component))) {
        Move move =
            new Move(
                    type.bytes(),
                    part.rows(),
                    part.planes(),
                    Walk.of(part.from(), type, from.offset),
                    Walk.of(part.to(), type, to.offset))
                .withLongPlanes()
                .within(from.memoryBytes, to.memoryBytes);
        Kernel kernel = Kernel.of(move, from.access, to.access, sign);
        ops.add(new Op(copy.source().field(), copy.target().field(), move, kernel));
      }
    }
  }

  /**
   * Takes a recent move that fits out of {@code ops}, and returns both as one. Below a fold, one of
   * them may have a last row more, which is then moved alone.
   */
  private static Move withTwin(List<Op> ops, Copy copy, Move move, Side from, Side to) {
    for (int n = ops.size() - 1; n >= Math.max(0, ops.size() - TWIN_SEARCH); n--) {
      Op op = ops.get(n);
      int common = Math.min(op.move().rows(), move.rows());
      Move longer = move.rows() > common ? move : op.move();
      if (op.source() == copy.source().field()
          && op.target() == copy.target().field()
          && op.kernel().copiesBits()
          && longer.rows() - common <= (common < FEWEST_ROWS_TO_SPLIT ? 0 : 1)
          && op.move().slice(0, common).fits(move.slice(0, common))) {
        ops.remove(n);
        if (longer.rows() > common) {
          Move last = longer.slice(common, longer.rows()).within(from.memoryBytes, to.memoryBytes);
          ops.add(new Op(op.source(), op.target(), last, Kernel.of(last, from.access, to.access)));
        }
        return op.move().slice(0, common).twinnedWith(move.slice(0, common));
      }
    }
    return move;
  }

  /**
   * Joins moves that {@linkplain Move#repeatedWith repeat} each other. Their bounds are proved
   * already.
   */
  private static List<Op> withRepeatsJoined(List<Op> ops) {
    List<Op> joined = new ArrayList<>();
    for (Op op : ops) {
      Optional<Op> both = joined.isEmpty() ? Optional.empty() : joined.getLast().repeatedWith(op);
      both.ifPresent(_ -> joined.removeLast());
      joined.add(both.orElse(op));
    }
    return joined;
  }
}
