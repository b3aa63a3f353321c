package gcl.route;

import gcl.error.CommunicationException;
import gcl.route.Division.Errand;
import gcl.route.Meter.Phase;

/**
 * Copies from field to field, with no buffer. Once both ranks have begun, either may claim any
 * errand. Each does its own share first and then what is left of the other's, so one rank can
 * finish the step alone while the other computes.
 */
final class StraightLink implements Link {
  private final int peer;
  private final Showing own;
  private final Showing other;
  private final Errand[] ownShare;
  private final Errand[] otherShare;
  private long step;
  private boolean busy;

  StraightLink(int peer, Division division, Showing own, Showing other) {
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
  public boolean give(Meter meter) {
    // Its share is what frees the peer, so the later rank does that already in begin().
    long begun = other.begun();
    if (begun == Showing.ABANDONED) {
      throw new CommunicationException(
          "rank %d has failed in an exchange, and has given it up".formatted(peer));
    }
    busy = begun >= step && doOne(ownShare, own, meter);
    return busy;
  }

  @Override
  public boolean take(Meter meter) {
    return !busy
        && other.begun() >= step
        && (doOne(ownShare, own, meter) || doOne(otherShare, other, meter));
  }

  @Override
  public boolean done() {
    return own.copied() >= step * ownShare.length
        && other.copied() >= step * otherShare.length
        && other.begun() != Showing.ABANDONED; // or its cells may have changed under the copy
  }

  @Override
  public void abandon() {
    own.publishAbandoned();
  }

  private boolean doOne(Errand[] share, Showing counts, Meter meter) {
    long claimed = counts.claim(step * share.length);
    if (claimed < 0) {
      return false;
    }
    meter.enter(Phase.UNPACK);
    Errand errand = share[(int) (claimed % share.length)];
    errand.fetch().copy(other.fields(), own.fields());
    errand.delivery().copy(own.fields(), other.fields());
    counts.publishCopied();
    return true;
  }
}
