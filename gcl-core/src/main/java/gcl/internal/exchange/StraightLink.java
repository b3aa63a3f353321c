package gcl.internal.exchange;

import gcl.error.CommunicationException;
import gcl.internal.exchange.Division.CopyTask;
import gcl.internal.trace.Phase;
import gcl.internal.trace.PhaseTimer;

/**
 * Copies from field to field, with no buffer. Once both ranks have begun, either may claim any
 * task. Each does its own share first and then what is left of the other's, so one rank can finish
 * the step alone while the other computes.
 */
final class StraightLink implements Link {
  private final int peer;
  private final DirectCopyState own;
  private final DirectCopyState other;
  private final CopyTask[] ownShare;
  private final CopyTask[] otherShare;
  private long step;
  private boolean busy;

  StraightLink(int peer, Division division, DirectCopyState own, DirectCopyState other) {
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
    own.publishBegun(++step);
  }

  @Override
  public boolean give(PhaseTimer timer) {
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
  public boolean take(PhaseTimer timer) {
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
    task.fetch().copy(other.fields(), own.fields());
    task.delivery().copy(own.fields(), other.fields());
    counts.publishCopied();
    return true;
  }
}
