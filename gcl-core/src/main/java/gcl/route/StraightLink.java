package gcl.route;

import gcl.plan.Traffic;
import gcl.route.Meter.Phase;

/**
 * Copies from field to field, with no buffer. Once both ranks have begun, either may claim any
 * chunk. Each fetches its own ghosts first and then delivers the other's, so one rank can finish
 * the step alone while the other computes.
 */
final class StraightLink implements Link {
  private final int peer;
  private final Inflow own;
  private final Inflow other;
  private final Chunk[] fetches;
  private final Chunk[] deliveries;
  private long step;
  private boolean fetching;

  StraightLink(Traffic traffic, ChunkCompiler compiler, Inflow own, Inflow other) {
    this.peer = traffic.peer();
    this.own = own;
    this.other = other;
    this.fetches = compiler.direct(traffic.incoming(), other.shapes(), own.shapes());
    this.deliveries = compiler.direct(traffic.outgoing(), own.shapes(), other.shapes());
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
    // Fetching is what frees the peer, so the later rank does its share already in begin().
    fetching = other.begun() >= step && copyOne(fetches, other, own, meter);
    return fetching;
  }

  @Override
  public boolean take(Meter meter) {
    return !fetching
        && other.begun() >= step
        && (copyOne(fetches, other, own, meter) || copyOne(deliveries, own, other, meter));
  }

  @Override
  public boolean done() {
    return own.copied() >= step * fetches.length && other.copied() >= step * deliveries.length;
  }

  private boolean copyOne(Chunk[] chunks, Inflow from, Inflow to, Meter meter) {
    long claimed = to.claim(step * chunks.length);
    if (claimed < 0) {
      return false;
    }
    meter.enter(Phase.UNPACK);
    chunks[(int) (claimed % chunks.length)].copy(from.fields(), to.fields());
    to.publishCopied();
    return true;
  }
}
