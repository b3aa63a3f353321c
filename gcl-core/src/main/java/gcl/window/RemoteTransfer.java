package gcl.window;

import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.mpi.binding.MpiWindow.Verb;
import gcl.internal.transport.mpi.binding.Pieces;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One transfer through MPI. Its bytes lie side by side on this rank, in a buffer unless the
 * caller's memory will do, and go in batches of pieces.
 */
final class RemoteTransfer {
  /** Below this a copy costs less than the wait until MPI has done with the caller's memory. */
  private static final long FEWEST_BYTES_IN_PLACE = 64 << 10;

  private static final int MOST_BATCHES_UNDER_WAY = 64;

  final TransferCall call;

  private final RmaWindow rma;
  private final MemorySegment packed;
  private final Cursor there;
  private final boolean inPlace;
  private final ArrayDeque<BooleanSupplier> batches = new ArrayDeque<>();
  private @Nullable NativeBuffer buffer;
  private long started;

  RemoteTransfer(TransferCall call, RmaWindow rma, Adder adder) {
    this.call = call;
    this.rma = rma;
    there = new Cursor(call.there());
    long bytes = call.here().bytes();
    inPlace =
        bytes >= FEWEST_BYTES_IN_PLACE
            && call.scale().isOne()
            && call.here().isContiguous()
            && rma.takes(call.memory());
    if (inPlace) {
      packed = call.memory().asSlice(call.here().start, bytes);
    } else {
      buffer = rma.borrow(bytes);
      packed = buffer.segment().asSlice(0, bytes);
      if (call.verb() != Verb.GET) {
        pack(adder);
      }
    }
  }

  /** Returns whether MPI has every batch, and the caller's memory is free. */
  boolean isComplete() {
    return started == packed.byteSize()
        && ((call.verb() != Verb.GET && !inPlace) || batches.isEmpty());
  }

  /** Returns whether MPI has done with it. */
  boolean isOver() {
    return started == packed.byteSize() && batches.isEmpty();
  }

  /** Retires and starts what batches it can, and returns whether there were any. */
  boolean advance() {
    boolean moved = false;
    while (!batches.isEmpty() && batches.getFirst().getAsBoolean()) {
      batches.removeFirst();
      moved = true;
    }
    while (started < packed.byteSize() && batches.size() < MOST_BATCHES_UNDER_WAY) {
      startBatch();
      moved = true;
    }
    NativeBuffer spent = buffer;
    if (spent != null && isOver()) {
      buffer = null;
      if (call.verb() == Verb.GET) {
        Copier.outward(packed, Region.of(0, packed.byteSize()), call.memory(), call.here());
      }
      rma.giveBack(spent);
    }
    return moved;
  }

  private void pack(Adder adder) {
    if (call.scale().isOne()) {
      Copier.inward(call.memory(), call.here(), packed, Region.of(0, packed.byteSize()));
      return;
    }
    packed.fill((byte) 0);
    var read = new Cursor(call.here());
    for (long done = 0; done < packed.byteSize(); ) {
      long bytes = read.left();
      adder.add(call.scale(), call.type(), call.memory(), read.at(), packed, done, bytes);
      read.skip(bytes);
      done += bytes;
    }
  }

  /** MPI forbids a target that names a byte twice, which pieces in ascending order never do. */
  private void startBatch() {
    var pieces = new Pieces();
    do {
      long bytes = Math.min(there.left(), pieces.room());
      pieces.add(WindowPart.HEADER_BYTES + there.at(), bytes);
      there.skip(bytes);
    } while (started + pieces.bytes() < packed.byteSize()
        && pieces.room() > 0
        && (call.there().disjoint || WindowPart.HEADER_BYTES + there.at() >= pieces.end()));
    ScalarType type = call.verb() == Verb.ACCUMULATE ? call.type() : ScalarType.BYTE;
    MemorySegment data = packed.asSlice(started, pieces.bytes());
    batches.addLast(rma.start(call.verb(), type, data, call.rank(), pieces));
    started += pieces.bytes();
  }
}
