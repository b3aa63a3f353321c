package gcl.io;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.netcdf.ByteSource;
import gcl.internal.netcdf.Chunks.Contiguous;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.Scratch;
import gcl.io.FileDomains.Range;
import gcl.io.StridedSource.PieceConsumer;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Reads values that lie unpacked in a file. The {@link Aggregators} read the blocks of their {@link
 * FileDomains}, and send each rank its cells. So no byte is read twice and all reads are long,
 * however the grid is split.
 */
final class AggregatedReader implements AutoCloseable {
  /** A gap up to this long costs less to read than to skip with another call. */
  private static final int SHORT_GAP = 512;

  /** A part, where it lies in the file, and the ranks that want it. */
  private record RequestedPart(StridedSource part, Portion portion, List<Integer> ranks) {
    Range range() {
      return new Range(
          portion.byteLayout().at(portion.box()), portion.byteLayout().end(portion.box()));
    }

    /** Returns the cells that begin in a block. */
    PartInBlock in(Range block) {
      return new PartInBlock(
          this,
          portion.roundUp(portion.bytesBefore(block.begin())),
          portion.roundUp(portion.bytesBefore(block.end())));
    }
  }

  /** The packed bytes of a part, from {@code from} up to {@code to}. */
  private record PartInBlock(RequestedPart wanted, long from, long to) {
    long bytes() {
      return to - from;
    }

    /** Visits the boxes of its cells, each with its place in this piece. */
    void forEachBox(Portion.BoxVisitor visitor) throws IOException {
      wanted.portion.forEachBox(from, to, (box, at) -> visitor.visit(box, at - from));
    }

    ByteLayout byteLayout() {
      return wanted.portion.byteLayout();
    }
  }

  private final CollectiveFile file;
  private final CollectiveErrors errors;
  private final Communicator comm;
  private final Aggregators aggregators;
  private final Scratch whole = new Scratch();
  private final Scratch outgoing = new Scratch();
  private final Scratch incoming = new Scratch();

  /** Collective. */
  AggregatedReader(CollectiveFile file) {
    this.file = file;
    this.errors = file.errors;
    this.comm = file.messages();
    this.aggregators = file.readers();
  }

  /**
   * Gives {@code consumer} the values of some cells. Collective, and a failure is thrown on all
   * ranks.
   *
   * @param partsOf tells where any rank's cells lie, counted from the start of the values
   * @param observer is shown what this rank reads, unless that has long gaps
   */
  void read(
      Contiguous values,
      Box cells,
      Function<Box, List<StridedSource>> partsOf,
      ByteObserver observer,
      PieceConsumer consumer) {
    var pass = new Pass(values, partsOf, observer, consumer);
    pass.read(cells);
    errors.settle();
  }

  /** Reads a field's owned cells likewise, from a variable that this library has laid out. */
  void read(Variable variable, GridField field, ByteObserver observer, PieceConsumer consumer) {
    ByteLayout byteLayout = Schema.byteLayout(field, variable, 0);
    read(
        new Contiguous(variable.begin(), variable.type(), ByteOrder.BIG_ENDIAN),
        field.owned(),
        cells -> List.of(StridedSource.of(file, cells, byteLayout)),
        observer,
        consumer);
  }

  /** Shows {@code observer} this rank's share of a range of the file. Local. */
  void scan(Range range, ByteObserver observer) throws IOException {
    var domains = new FileDomains(range, aggregators);
    for (long round = 0; round < domains.rounds(); round++) {
      Range block = domains.block(comm.rank(), round);
      if (block.bytes() > 0) {
        MemorySegment bytes = whole.take(block.bytes());
        file.read(block.begin(), bytes);
        observer.see(block.begin(), bytes);
      }
    }
  }

  @Override
  public void close() {
    List.of(whole, outgoing, incoming).forEach(Scratch::close);
  }

  /**
   * One rank's way through the rounds. Aggregators start a round's sends before anyone waits, so
   * none can block another for good. One whose read has failed goes on, with empty messages.
   */
  private final class Pass {
    private final Contiguous values;
    private final Function<Box, List<StridedSource>> partsOf;
    private final ByteObserver observer;
    private final PieceConsumer consumer;
    private final int self = comm.rank();

    Pass(
        Contiguous values,
        Function<Box, List<StridedSource>> partsOf,
        ByteObserver observer,
        PieceConsumer consumer) {
      this.values = values;
      this.partsOf = partsOf;
      this.observer = observer;
      this.consumer = consumer;
    }

    void read(Box cells) {
      List<RequestedPart> own = wanted(cells, List.of(self));
      Range ownRange =
          own.stream().map(RequestedPart::range).reduce(FileDomains.NOTHING, Range::hull);
      long[] ends = {-ownRange.begin(), ownRange.end()};
      comm.allReduce(Span.of(ends), Reduction.MAX);
      var domains = new FileDomains(new Range(-ends[0], ends[1]), aggregators);
      List<RequestedPart> served = wantedIn(domains.domain(self), cells);
      int[] sources =
          IntStream.range(0, aggregators.count())
              .map(aggregators::rank)
              .filter(rank -> rank != self && domains.domain(rank).meets(ownRange))
              .toArray();
      for (long round = 0; round < domains.rounds(); round++) {
        List<Request> sends = serve(served, domains.block(self, round));
        for (int source : sources) {
          pieces(own, domains.block(source, round)).forEach(piece -> receive(source, piece));
        }
        comm.awaitAll(sends);
      }
    }

    /** Returns what all ranks want of this one's domain. Collective. */
    private List<RequestedPart> wantedIn(Range domain, Box cells) {
      int[] own = {cells.x0(), cells.x1(), cells.y0(), cells.y1(), cells.z0(), cells.z1()};
      int[] all = new int[own.length * comm.size()];
      comm.allGather(Span.of(own), Span.of(all));
      Map<Box, List<Integer>> ranksOfBox = new LinkedHashMap<>();
      for (int rank = 0; rank < comm.size() && domain.bytes() > 0; rank++) {
        int at = rank * own.length;
        var box = new Box(all[at], all[at + 1], all[at + 2], all[at + 3], all[at + 4], all[at + 5]);
        ranksOfBox.computeIfAbsent(box, _ -> new ArrayList<>()).add(rank);
      }
      return ranksOfBox.entrySet().stream()
          .flatMap(each -> wanted(each.getKey(), each.getValue()).stream())
          .filter(each -> each.range().meets(domain))
          .toList();
    }

    private List<RequestedPart> wanted(Box cells, List<Integer> ranks) {
      List<RequestedPart> wanted = new ArrayList<>();
      for (StridedSource part : partsOf.apply(cells)) {
        ByteLayout inFile = part.byteLayout().shifted(values.begin());
        for (Box box : inFile.withoutRepeats(part.cells())) {
          wanted.add(new RequestedPart(part, new Portion(box, inFile), ranks));
        }
      }
      return wanted;
    }

    private static List<PartInBlock> pieces(List<RequestedPart> wanted, Range block) {
      return wanted.stream()
          .filter(each -> each.range().meets(block))
          .map(each -> each.in(block))
          .filter(piece -> piece.bytes() > 0)
          .toList();
    }

    /** Reads a block, takes this rank's own cells from it, and returns the sends of the others. */
    private List<Request> serve(List<RequestedPart> served, Range block) {
      List<PartInBlock> pieces = pieces(served, block);
      List<MemorySegment> packed = new ArrayList<>();
      errors.attempt(() -> packed.addAll(pack(pieces, block)));
      List<Request> sends = new ArrayList<>();
      for (int n = 0; n < pieces.size(); n++) {
        Span bytes =
            packed.isEmpty() ? Span.of(new byte[0]) : Span.of(packed.get(n), ScalarType.BYTE);
        for (int rank : pieces.get(n).wanted.ranks) {
          if (rank != self) {
            sends.add(comm.startSend(rank, 0, bytes));
          }
        }
      }
      for (int n = 0; n < packed.size(); n++) {
        if (pieces.get(n).wanted.ranks.contains(self)) {
          consume(pieces.get(n), packed.get(n));
        }
      }
      return sends;
    }

    /** Returns the big-endian values of each piece. */
    private List<MemorySegment> pack(List<PartInBlock> pieces, Range block) throws IOException {
      if (pieces.isEmpty()) {
        return List.of();
      }
      long bytes = pieces.stream().mapToLong(PartInBlock::bytes).sum();
      MemorySegment all = outgoing.take(bytes);
      ByteSource source = source(pieces, block, bytes);
      List<MemorySegment> packed = new ArrayList<>();
      long used = 0;
      for (PartInBlock piece : pieces) {
        MemorySegment into = all.asSlice(used, piece.bytes());
        piece.forEachBox((box, at) -> piece.byteLayout().gather(source, box, into.asSlice(at)));
        packed.add(into);
        used += piece.bytes();
      }
      values.type().makeBigEndian(all, values.order());
      return packed;
    }

    /**
     * Reads the pieces at once with the gaps between them, unless those are long and most of it.
     */
    private ByteSource source(List<PartInBlock> pieces, Range block, long bytes)
        throws IOException {
      List<Range> ranges = new ArrayList<>();
      long[] runs = {0};
      for (PartInBlock piece : pieces) {
        piece.forEachBox(
            (box, _) -> {
              ranges.add(new Range(piece.byteLayout().at(box), piece.byteLayout().end(box)));
              runs[0] += piece.byteLayout().runs(box);
            });
      }
      Range hull = ranges.stream().reduce(FileDomains.NOTHING, Range::hull);
      if (hull.bytes() - bytes > Math.max(bytes, runs[0] * SHORT_GAP)) {
        return file;
      }
      Range read = hull.fromPage(block.begin());
      MemorySegment memory = whole.take(read.bytes());
      file.read(read.begin(), memory);
      observer.see(hull.begin(), memory.asSlice(hull.begin() - read.begin()));
      return (position, into) ->
          MemorySegment.copy(memory, position - read.begin(), into, 0, into.byteSize());
    }

    private void receive(int source, PartInBlock piece) {
      MemorySegment bytes = incoming.take(piece.bytes());
      if (comm.receive(source, 0, Span.of(bytes, ScalarType.BYTE)).bytes() > 0) {
        consume(piece, bytes);
      }
    }

    private void consume(PartInBlock piece, MemorySegment bytes) {
      errors.attempt(
          () ->
              piece.forEachBox(
                  (box, at) ->
                      consumer.accept(
                          piece.wanted.part,
                          box,
                          bytes.asSlice(at, piece.byteLayout().bytes(box)))));
    }
  }
}
