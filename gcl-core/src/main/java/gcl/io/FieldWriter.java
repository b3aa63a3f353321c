package gcl.io;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.Scratch;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes fields to a file. Ranks send their cells to the rank that writes each of the {@link
 * FileStripes}, along a {@link GatherTree}, so no two write the same page, and all writes are long.
 */
final class FieldWriter implements AutoCloseable {
  private final CollectiveFile file;
  private final CollectiveErrors errors;
  private final Communicator comm;
  private final WriteSchedule schedule;
  private final Scratch staging = new Scratch();
  private final Scratch whole = new Scratch();
  private final Scratch firstOutgoing = new Scratch();
  private final Scratch outgoing = new Scratch();
  private final Scratch incoming = new Scratch();

  /** Writes at once. Collective. */
  FieldWriter(CollectiveFile file) {
    this(file, new WriteSchedule.AtOnce(file.errors));
  }

  /** Collective. It must stay open until the schedule has made its writes. */
  FieldWriter(CollectiveFile file, WriteSchedule schedule) {
    this.file = file;
    this.errors = file.errors;
    this.comm = file.messages();
    this.schedule = schedule;
  }

  /**
   * Writes a field {@code offset} bytes after its variable begins. Collective.
   *
   * @param observer is shown the values that this rank writes
   */
  void write(StoredField stored, long offset, ByteObserver observer) {
    PlainFields.read(stored.tile(), field -> write(field, stored, offset, observer));
  }

  private void write(GridField field, StoredField stored, long offset, ByteObserver observer) {
    Variable variable = stored.variable();
    ByteLayout byteLayout = Schema.byteLayout(field, variable, variable.begin() + offset);
    FieldPacker cells = errors.fromEach(() -> new FieldPacker(field, staging));
    new Replicas(GridAccess.storage(field)).requireAlike();
    new Pass(stored, cells, new FileStripes(field, byteLayout, file.writers()), observer).write();
    writeOnFirst(variable.end() + offset, Header.padding(variable));
    errors.settle();
  }

  /** Has rank 0 write a few bytes that lie in no field. A failure is left to be settled. */
  void writeOnFirst(long position, MemorySegment bytes) {
    if (comm.rank() == 0) {
      schedule.add(() -> file.write(position, bytes));
    }
  }

  @Override
  public void close() {
    List.of(staging, whole, firstOutgoing, outgoing, incoming).forEach(Scratch::close);
  }

  /**
   * One rank's way through the blocks of one field, a batch of them at a time. All ranks go in the
   * order of the file and start a batch's sends before they wait, so none can block another for
   * good. A rank whose write has failed goes on sending, since the others wait for its cells.
   */
  private final class Pass {
    /** The packed bytes of a portion, from the byte {@code first} on. */
    private record Packed(Portion portion, long first, MemorySegment bytes) {}

    private final StoredField stored;
    private final FieldPacker cells;
    private final FileStripes stripes;
    private final ByteObserver observer;
    private final int self = comm.rank();
    private final Portion own;

    Pass(StoredField stored, FieldPacker cells, FileStripes stripes, ByteObserver observer) {
      this.stored = stored;
      this.cells = cells;
      this.stripes = stripes;
      this.observer = observer;
      this.own = stripes.portion(self);
    }

    void write() {
      long from = stripes.first(self);
      long limit = stripes.limit(self);
      if (from == limit) {
        return;
      }
      // The first block may be the last that its writer comes to, so these sends are awaited last.
      List<Request> firstSends = batch(from, from + 1, firstOutgoing);
      for (long first = from + 1; first < limit; ) {
        long end = batchEnd(first, limit);
        comm.awaitAll(batch(first, end, outgoing));
        first = end;
      }
      comm.awaitAll(firstSends);
    }

    /** Returns the block after as many as fit a batch, which has at least one. */
    private long batchEnd(long first, long limit) {
      long done = before(own, first);
      if (before(own, limit) - done <= schedule.batchBytes()) {
        return limit;
      }
      long end = first + 1;
      while (before(own, end + 1) - done <= schedule.batchBytes()) {
        end++;
      }
      return end;
    }

    /** Sends this rank's cells in some blocks, writes its own of them, and returns the sends. */
    private List<Request> batch(long first, long end, Scratch buffer) {
      Packed packed = pack(before(own, first), before(own, end), buffer);
      List<Request> sends = new ArrayList<>();
      List<Runnable> afterReceiving = new ArrayList<>();
      for (long next = first; next < end; next++) {
        long block = next;
        long from = before(own, block);
        MemorySegment piece = packed.bytes.asSlice(from - packed.first, lengthIn(block, own));
        if (stripes.writer(block) == self) {
          afterReceiving.add(() -> store(block, new Packed(own, from, piece)));
        } else if (piece.byteSize() > 0) {
          GatherTree tree = treeOf(block);
          GatherTree.Node node = tree.nodeOf(self);
          if (node.below().isEmpty()) {
            sends.add(send(node, piece));
          } else {
            afterReceiving.add(() -> sends.add(send(node, collect(tree, node, piece))));
          }
        }
      }
      afterReceiving.forEach(Runnable::run);
      return sends;
    }

    private GatherTree treeOf(long block) {
      int writer = stripes.writer(block);
      return new GatherTree(
          writer,
          stripes.contributors(block),
          rank -> rank == writer ? 0 : lengthIn(block, stripes.portion(rank)));
    }

    private Request send(GatherTree.Node node, MemorySegment bytes) {
      return comm.startSend(node.parent(), tagOf(node), Span.of(bytes, ScalarType.BYTE));
    }

    /** A batch's lone pieces leave before its collected ones, so each kind has its own order. */
    private static int tagOf(GatherTree.Node node) {
      return node.below().isEmpty() ? 0 : 1;
    }

    /** Returns this rank's piece, followed by those below it. */
    private MemorySegment collect(GatherTree tree, GatherTree.Node node, MemorySegment piece) {
      int length = Math.toIntExact(piece.byteSize() + tree.bytesBelow(node));
      MemorySegment all = MemorySegment.ofArray(new byte[length]).copyFrom(piece);
      receive(tree, node, all.asSlice(piece.byteSize()));
      return all;
    }

    /** Puts the pieces below a node side by side. */
    private void receive(GatherTree tree, GatherTree.Node node, MemorySegment into) {
      List<Request> receives = new ArrayList<>();
      long at = 0;
      for (GatherTree.Node child : tree.children(node)) {
        long length = tree.bytesOf().applyAsLong(child.rank()) + tree.bytesBelow(child);
        Span room = Span.of(into.asSlice(at, length), ScalarType.BYTE);
        receives.add(comm.startReceive(child.rank(), tagOf(child), room));
        at += length;
      }
      comm.awaitAll(receives);
    }

    private Packed pack(long from, long to, Scratch buffer) {
      long first = own.roundDown(from);
      MemorySegment bytes = schedule.buffer(buffer, own.roundUp(to) - first);
      errors.attempt(
          () ->
              own.forEachBox(
                  from,
                  to,
                  (box, at) ->
                      cells.pack(
                          box,
                          bytes.asSlice(at - first),
                          own.byteLayout().packed(box),
                          stored.components().first(),
                          stored.encoder())));
      return new Packed(own, first, bytes);
    }

    private void store(long block, Packed ownPiece) {
      long start = stripes.start(block);
      long length = stripes.start(block + 1) - start;
      long lacking = length - ownPiece.bytes.byteSize();
      List<Packed> pieces = lacking > 0 ? receive(block, lacking) : new ArrayList<>();
      if (ownPiece.bytes.byteSize() > 0) {
        pieces.add(ownPiece);
      }
      schedule.add(
          () -> {
            MemorySegment bytes =
                pieces.size() == 1 ? pieces.getFirst().bytes : merge(pieces, start, length);
            observer.see(start, bytes);
            file.write(start, bytes);
          });
    }

    private List<Packed> receive(long block, long bytes) {
      MemorySegment room = schedule.buffer(incoming, bytes);
      GatherTree tree = treeOf(block);
      receive(tree, tree.root(), room);
      List<Packed> pieces = new ArrayList<>();
      for (int rank : tree.senders()) {
        long length = tree.bytesOf().applyAsLong(rank);
        if (length > 0) {
          Portion portion = stripes.portion(rank);
          pieces.add(new Packed(portion, before(portion, block), room.asSlice(0, length)));
          room = room.asSlice(length);
        }
      }
      return pieces;
    }

    /** A block may begin and end inside a cell, so the runs of cells are cut to fit it. */
    private MemorySegment merge(List<Packed> pieces, long start, long length) throws IOException {
      MemorySegment block = whole.take(length);
      for (Packed piece : pieces) {
        piece.portion.forEachBox(
            piece.first,
            piece.first + piece.bytes.byteSize(),
            (box, boxAt) ->
                own.byteLayout()
                    .forEachRun(
                        box,
                        (at, packedAt, bytes) -> {
                          long from = Math.max(at, start);
                          long to = Math.min(at + bytes, start + length);
                          long source = boxAt + packedAt + (from - at) - piece.first;
                          MemorySegment.copy(piece.bytes, source, block, from - start, to - from);
                        }));
      }
      return block;
    }

    private long lengthIn(long block, Portion portion) {
      return before(portion, block + 1) - before(portion, block);
    }

    private long before(Portion portion, long block) {
      return portion.bytesBefore(stripes.start(block));
    }
  }
}
