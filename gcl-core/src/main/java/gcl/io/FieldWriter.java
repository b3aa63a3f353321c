package gcl.io;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.PartialCrc;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.Scratch;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/**
 * Writes fields to a file. Ranks send their cells to the rank that writes each of the {@link
 * FileBlocks}, so no two write the same page, and all writes are long.
 */
final class FieldWriter implements AutoCloseable {
  /** A rank sends this much before it writes, so that the others can write at the same time. */
  private static final int BATCH_BYTES = 2 * FileBlocks.BYTES;

  private final JointFile file;
  private final CollectiveErrors errors;
  private final Communicator comm;
  private final Scratch staging = new Scratch();
  private final Scratch whole = new Scratch();
  private final Scratch firstOutgoing = new Scratch();
  private final Scratch outgoing = new Scratch();
  private final Scratch incoming = new Scratch();

  /** Collective. */
  FieldWriter(JointFile file) {
    this.file = file;
    this.errors = file.errors;
    this.comm = file.comm.duplicate();
  }

  /**
   * Writes a field as a variable, {@code offset} bytes after that begins. Collective.
   *
   * @return this rank's share of the values' CRC
   */
  int write(GridField field, Variable variable, long offset) {
    long begin = variable.begin() + offset;
    Placement placement = Schema.placement(field, begin);
    FieldPacker cells = errors.fromEach(() -> new FieldPacker(field, staging));
    var crc = new PartialCrc(begin + variable.bytes());
    new Replicas(GridAccess.storage(field)).requireAlike();
    new Pass(cells, new FileBlocks(field, placement), crc).write();
    errors.onFirst(() -> file.write(begin + variable.bytes(), Header.padding(variable)));
    return crc.share();
  }

  @Override
  public void close() {
    List.of(staging, whole, firstOutgoing, outgoing, incoming).forEach(Scratch::close);
    comm.close();
  }

  /**
   * One rank's way through the blocks of one field, a batch of them at a time. All ranks go in the
   * order of the file and start a batch's sends before they wait, so none can block another for
   * good. A rank whose write has failed goes on sending, since the others wait for its cells.
   */
  private final class Pass {
    /** The packed bytes of a portion, from the byte {@code first} on. */
    private record Packed(Portion portion, long first, MemorySegment bytes) {}

    private final FieldPacker cells;
    private final FileBlocks blocks;
    private final PartialCrc crc;
    private final int self = comm.rank();
    private final Portion own;

    Pass(FieldPacker cells, FileBlocks blocks, PartialCrc crc) {
      this.cells = cells;
      this.blocks = blocks;
      this.crc = crc;
      this.own = blocks.portion(self);
    }

    void write() {
      long from = blocks.first(self);
      long limit = blocks.limit(self);
      if (from == limit) {
        return;
      }
      // The first block may be the last that its writer comes to, so these sends are awaited last.
      List<Request> firstSends = batch(from, from + 1, firstOutgoing);
      for (long first = from + 1; first < limit; ) {
        long most = before(own, first) + BATCH_BYTES;
        long end = first + 1;
        while (end < limit && before(own, end + 1) <= most) {
          end++;
        }
        comm.awaitAll(batch(first, end, outgoing));
        first = end;
      }
      comm.awaitAll(firstSends);
    }

    /** Sends this rank's cells in some blocks, writes its own of them, and returns the sends. */
    private List<Request> batch(long first, long end, Scratch buffer) {
      Packed packed = pack(before(own, first), before(own, end), buffer);
      List<Request> sends = new ArrayList<>();
      for (long block = first; block < end; block++) {
        MemorySegment piece = piece(packed, block).bytes;
        if (blocks.writer(block) != self && piece.byteSize() > 0) {
          sends.add(comm.startSend(blocks.writer(block), 0, Span.of(piece, ScalarType.BYTE)));
        }
      }
      for (long block = first; block < end; block++) {
        if (blocks.writer(block) == self) {
          store(block, piece(packed, block));
        }
      }
      return sends;
    }

    private Packed pack(long from, long to, Scratch buffer) {
      long first = own.roundDown(from);
      MemorySegment bytes = buffer.take(own.roundUp(to) - first);
      errors.attempt(
          () ->
              own.forEachPart(
                  from,
                  to,
                  (box, at) ->
                      cells.pack(box, bytes.asSlice(at - first), own.placement().packed(box))));
      return new Packed(own, first, bytes);
    }

    private Packed piece(Packed packed, long block) {
      long from = before(own, block);
      return new Packed(
          own, from, packed.bytes.asSlice(from - packed.first, before(own, block + 1) - from));
    }

    private void store(long block, Packed ownPiece) {
      long start = blocks.start(block);
      long length = blocks.start(block + 1) - start;
      List<Packed> pieces = receive(block, length - ownPiece.bytes.byteSize());
      if (ownPiece.bytes.byteSize() > 0) {
        pieces.add(ownPiece);
      }
      errors.attempt(
          () -> {
            MemorySegment bytes =
                pieces.size() == 1 ? pieces.getFirst().bytes : merge(pieces, start, length);
            crc.add(start, bytes);
            file.write(start, bytes);
          });
    }

    private List<Packed> receive(long block, long bytes) {
      MemorySegment room = incoming.take(bytes);
      List<Packed> pieces = new ArrayList<>();
      List<Request> receives = new ArrayList<>();
      for (int rank : blocks.contributors(block)) {
        Portion portion = blocks.portion(rank);
        long from = before(portion, block);
        long length = before(portion, block + 1) - from;
        if (rank != self && length > 0) {
          MemorySegment piece = room.asSlice(0, length);
          room = room.asSlice(length);
          pieces.add(new Packed(portion, from, piece));
          receives.add(comm.startReceive(rank, 0, Span.of(piece, ScalarType.BYTE)));
        }
      }
      comm.awaitAll(receives);
      return pieces;
    }

    /** A block may begin and end inside a cell, so the runs of cells are cut to fit it. */
    private MemorySegment merge(List<Packed> pieces, long start, long length) throws IOException {
      MemorySegment block = whole.take(length);
      for (Packed piece : pieces) {
        piece.portion.forEachPart(
            piece.first,
            piece.first + piece.bytes.byteSize(),
            (box, boxAt) ->
                own.placement()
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

    private long before(Portion portion, long block) {
      return portion.bytesBefore(blocks.start(block));
    }
  }
}
