package gcl.internal.exchange;

import gcl.error.CommunicationException;
import gcl.internal.exchange.StraightLink.Division.CopyTask;
import gcl.internal.spi.Phase;
import gcl.internal.trace.PhaseTimer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Copies from field to field, with no buffer. Once both ranks have begun, either may claim any
 * task. Each does its own share first and then what is left of the other's, so one rank can finish
 * the step alone while the other computes.
 */
final class StraightLink implements Link {
  private final int peer;
  private final DirectCopyState own;
  private final DirectCopyState other;
  private final MemorySegment[] fields;
  private final PeerFields peerFields;
  private final CopyTask[] ownShare;
  private final CopyTask[] otherShare;
  private long step;
  private boolean busy;

  StraightLink(
      int peer,
      Division division,
      DirectCopyState own,
      DirectCopyState other,
      MemorySegment[] fields,
      PeerFields peerFields) {
    this.fields = fields;
    this.peerFields = peerFields;
    this.peer = peer;
    this.own = own;
    this.other = other;
    this.ownShare = division.own();
    this.otherShare = division.other();
  }

  @Override
  public int peer() {
    return peer;
  }

  @Override
  public void start() {
    peerFields.publishOwn();
    own.publishBegun(++step);
  }

  @Override
  public boolean trySend(PhaseTimer timer) {
    // Its share is what frees the peer, so the later rank does that already in begin().
    long begun = other.begun();
    if (begun == DirectCopyState.ABANDONED) {
      throw new CommunicationException(
          "rank %d has failed in an exchange, and has given it up".formatted(peer));
    }
    busy = begun >= step && doOne(ownShare, own, timer);
    return busy;
  }

  @Override
  public boolean tryReceive(PhaseTimer timer) {
    return !busy
        && other.begun() >= step
        && (doOne(ownShare, own, timer) || doOne(otherShare, other, timer));
  }

  @Override
  public boolean done() {
    return own.copied() >= step * ownShare.length
        && other.copied() >= step * otherShare.length
        && other.begun()
            != DirectCopyState.ABANDONED; // or its cells may have changed under the copy
  }

  @Override
  public void abandon() {
    own.publishAbandoned();
  }

  private boolean doOne(CopyTask[] share, DirectCopyState counts, PhaseTimer timer) {
    long claimed = counts.claim(step * share.length);
    if (claimed < 0) {
      return false;
    }
    timer.enter(Phase.UNPACK);
    CopyTask task = share[(int) (claimed % share.length)];
    MemorySegment[] theirs = peerFields.memory();
    task.fetch().copy(theirs, fields);
    task.delivery().copy(fields, theirs);
    counts.publishCopied();
    return true;
  }

  /**
   * Which of two ranks does which of the straight copies between them, if both are at hand. The
   * other rank's division is the mirror image of this one.
   */
  @SuppressWarnings("ArrayRecordComponent") // walked at every step, and never compared
  record Division(CopyTask[] own, CopyTask[] other) {
    /** What is claimed at once: a chunk into this rank's ghosts, and one into the other's. */
    record CopyTask(Chunk fetch, Chunk delivery) {}

    /** Has each rank fill its own ghosts, which leaves them in its cache. */
    static Division byTarget(Chunk[] fetches, Chunk[] deliveries) {
      return new Division(
          Stream.of(fetches)
              .map(chunk -> new CopyTask(chunk, Chunk.EMPTY))
              .toArray(CopyTask[]::new),
          Stream.of(deliveries)
              .map(chunk -> new CopyTask(Chunk.EMPTY, chunk))
              .toArray(CopyTask[]::new));
    }

    /**
     * Has each rank copy both ways in half of the planes. In short rows a ghost shares its cache
     * line with the cells that are sent, so each line is then fetched once, by one core.
     *
     * @param first whether this rank takes the first half
     */
    static Division byPlanes(Chunk[] fetches, Chunk[] deliveries, boolean first) {
      int half = Math.ceilDiv(Math.max(fetches.length, deliveries.length), 2);
      Chunk[] in = Chunk.padded(fetches, 2 * half);
      Chunk[] out = Chunk.padded(deliveries, 2 * half);
      CopyTask[] all =
          IntStream.range(0, 2 * half)
              .mapToObj(n -> new CopyTask(in[n], out[n]))
              .toArray(CopyTask[]::new);
      CopyTask[] front = Arrays.copyOfRange(all, 0, half);
      CopyTask[] back = Arrays.copyOfRange(all, half, 2 * half);
      return first ? new Division(front, back) : new Division(back, front);
    }
  }
}
