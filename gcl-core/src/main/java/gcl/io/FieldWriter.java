package gcl.io;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.io.cdf.Header;
import gcl.io.cdf.PartialCrc;
import gcl.io.cdf.Variable;
import gcl.memory.ScalarType;
import gcl.os.Scratch;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Writes fields to a file, a tile at a time.
 *
 * <p>Ranks that share rows would each write short pieces of the same pages, which is slow on any
 * file system. So the ranks along a row form a team. They take the team's tiles in turn, send each
 * other their cells, and each writes whole rows.
 */
final class FieldWriter implements AutoCloseable {
  private final JointFile file;
  private final Verdict verdict;
  private final Communicator post;
  private final Scratch staging = new Scratch();
  private final Scratch whole = new Scratch();
  private final Scratch outgoing = new Scratch();
  private final Scratch incoming = new Scratch();

  /** Collective. */
  FieldWriter(JointFile file) {
    this.file = file;
    this.verdict = file.verdict;
    this.post = file.comm.duplicate();
  }

  /**
   * Writes a field as a variable, {@code offset} bytes after that begins. Collective.
   *
   * @return this rank's share of the values' CRC
   */
  int write(GridField field, Variable variable, long offset) {
    long begin = variable.begin() + offset;
    Placement placement = Schema.placement(field, begin);
    Cells cells = verdict.fromEach(() -> new Cells(field, staging));
    var crc = new PartialCrc(begin + variable.bytes());
    var copies = new Copies(field);
    if (copies.exist()) {
      copies.requireAlike(verdict, digest(cells, field.owned(), placement));
    }
    if (copies.isOriginal()) {
      new Team(field, cells, placement, crc).write();
    }
    verdict.onFirst(() -> file.write(begin + variable.bytes(), Header.padding(variable)));
    return crc.share();
  }

  @Override
  public void close() {
    List.of(staging, whole, outgoing, incoming).forEach(Scratch::close);
    post.close();
  }

  private int digest(Cells cells, Box owned, Placement placement) {
    Placement packed = placement.packed(owned);
    var crc = new PartialCrc(packed.bytes(owned));
    var tiles = new Tiles(owned, placement);
    for (long n = 0; n < tiles.count(); n++) {
      Box tile = tiles.get(n);
      MemorySegment buffer = whole.take(placement.bytes(tile));
      cells.pack(tile, buffer, placement.packed(tile));
      crc.add(packed.at(tile), buffer);
    }
    return crc.share();
  }

  /** The ranks that write a box together. A rank whose rows are whole or long is a team of one. */
  private final class Team {
    private final Cells cells;
    private final Placement placement;
    private final PartialCrc crc;
    private final Box owned;
    private final List<Integer> ranks = new ArrayList<>();
    private final List<Box> boxes = new ArrayList<>();
    private final Tiles tiles;

    Team(GridField field, Cells cells, Placement placement, PartialCrc crc) {
      this.cells = cells;
      this.placement = placement;
      this.crc = crc;
      this.owned = field.owned();
      Axis axis = placement.fastest();
      int length = field.domain().size(axis);
      if (field.layout().axes().size() == 1 || length * placement.cellBytes() > Tiles.BYTES) {
        ranks.add(post.rank());
        boxes.add(owned);
        tiles = new Tiles(owned, placement);
        return;
      }
      var decomposition = field.decomposition();
      int place = decomposition.processGrid().coordinate(post.rank(), axis);
      var split = decomposition.split(axis);
      for (int part = 0; part < split.parts(); part++) {
        ranks.add(decomposition.neighbour(post.rank(), axis, part - place).orElseThrow());
        boxes.add(owned.with(axis, split.begin(part), split.end(part)));
      }
      tiles = new Tiles(owned.with(axis, 0, length), placement);
    }

    /** A rank whose write has failed goes on sending, since the others wait for its cells. */
    void write() {
      int self = ranks.indexOf(post.rank());
      for (long first = 0; first < tiles.count(); first += ranks.size()) {
        Box tile = tiles.get(first + self);
        MemorySegment buffer = whole.take(placement.bytes(tile));
        MemorySegment received = incoming.take(ranks.size() == 1 ? 0 : buffer.byteSize());
        List<Request> requests = new ArrayList<>();
        forEachOther(
            member -> tile.intersect(boxes.get(member)),
            received,
            (rank, _, part) -> requests.add(post.startReceive(rank, 0, span(part))));
        send(first, requests);
        cells.pack(tile.intersect(owned), buffer, placement.packed(tile));
        post.awaitAll(requests);
        forEachOther(
            member -> tile.intersect(boxes.get(member)),
            received,
            (_, box, part) -> verdict.attempt(() -> spread(box, part, tile, buffer)));
        verdict.attempt(() -> store(tile, buffer));
      }
    }

    private void send(long firstTile, List<Request> requests) {
      // No tile is larger than the first.
      long most = ranks.size() == 1 ? 0 : placement.bytes(tiles.get(0).intersect(owned));
      forEachOther(
          member -> tiles.get(firstTile + member).intersect(owned),
          outgoing.take(most * (ranks.size() - 1)),
          (rank, box, part) -> {
            cells.pack(box, part, placement.packed(box));
            requests.add(post.startSend(rank, 0, span(part)));
          });
    }

    /** Deals a buffer out to the boxes that this rank and the other members pass each other. */
    private void forEachOther(IntFunction<Box> boxOf, MemorySegment buffer, Piece piece) {
      long at = 0;
      for (int member = 0; member < ranks.size(); member++) {
        Box box = boxOf.apply(member);
        if (ranks.get(member) != post.rank() && !box.isEmpty()) {
          piece.visit(ranks.get(member), box, buffer.asSlice(at, placement.bytes(box)));
          at += placement.bytes(box);
        }
      }
    }

    private void spread(Box box, MemorySegment part, Box tile, MemorySegment buffer)
        throws IOException {
      placement
          .packed(tile)
          .forEachRun(
              box, (at, packedAt, bytes) -> MemorySegment.copy(part, packedAt, buffer, at, bytes));
    }

    private void store(Box tile, MemorySegment buffer) throws IOException {
      placement.forEachRun(
          tile,
          (at, packedAt, bytes) -> {
            MemorySegment run = buffer.asSlice(packedAt, bytes);
            crc.add(at, run);
            file.write(at, run);
          });
    }

    private static Span span(MemorySegment bytes) {
      return Span.of(bytes, ScalarType.BYTE);
    }
  }

  private interface Piece {
    void visit(int rank, Box box, MemorySegment part);
  }
}
