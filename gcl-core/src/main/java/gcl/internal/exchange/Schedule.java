package gcl.internal.exchange;

import gcl.internal.exchange.PhaseTimer.Phase;
import gcl.internal.transport.Activity;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One step of a plan. Each round gives one chunk to every link, makes one chunk of local copies and
 * takes one chunk from every link, so all work on the same planes while they are in cache. A round
 * does whatever it can and never waits, so ranks cannot block each other. Some local copies come
 * last, as they read what has arrived: wraps, and the folds of a reverse exchange.
 */
public final class Schedule implements Activity {
  private final Link[] links;
  private final Chunk[] local;
  private final Runnable beforeLast;
  private final Chunk[] last;
  private final MemorySegment[] fields;
  private final PhaseTimer timer;
  private int copied;
  private boolean done;
  private @Nullable RuntimeException failure;

  Schedule(
      List<Link> links,
      Chunk[] local,
      Runnable beforeLast,
      Chunk[] last,
      MemorySegment[] fields,
      PhaseTimer timer) {
    this.links = links.toArray(Link[]::new);
    this.local = local;
    this.beforeLast = beforeLast;
    this.last = last;
    this.fields = fields;
    this.timer = timer;
  }

  /** Starts a step on the fields now bound. */
  public void start() {
    copied = 0;
    done = false;
    for (Link link : links) {
      link.start();
    }
  }

  /** Sends all that can be sent without waiting. */
  public void flush() {
    while (give()) {
      copyLocally();
    }
  }

  /** Any call's wait may be the one that runs this, so a failure is also kept for end(). */
  @Override
  public boolean advance() {
    try {
      boolean moved = false;
      // Polling MPI between chunks would copy the peer's message in while it waits for ours.
      while (failure == null && !done && round()) {
        moved = true;
      }
      return moved;
    } catch (RuntimeException e) {
      failure = e;
      throw e;
    }
  }

  /** Returns whether the step is complete, or throws if it has failed. */
  public boolean done() {
    if (failure != null) {
      throw failure;
    }
    return done;
  }

  /** Gives the step up, since the rank is about to go on without it. */
  void abandon() {
    for (Link link : links) {
      link.abandon();
    }
  }

  /** Returns the ranks that the step still needs. */
  public List<Integer> laggards() {
    return Arrays.stream(links).filter(link -> !link.done()).map(Link::peer).toList();
  }

  private boolean round() {
    boolean outside = timer.phase() == Phase.OUTSIDE; // another call's wait is advancing us
    boolean moved = give();
    moved |= copyLocally();
    for (Link link : links) {
      moved |= link.take(timer);
    }
    if (!done && allHasArrived()) {
      beforeLast.run();
      timer.enter(Phase.UNPACK);
      for (Chunk chunk : last) {
        chunk.copy(fields, fields);
      }
      done = true;
      moved = true;
    }
    if (outside || !moved) {
      timer.enter(outside ? Phase.OUTSIDE : Phase.WAIT);
    }
    return moved;
  }

  private boolean allHasArrived() {
    for (Link link : links) {
      if (!link.done()) {
        return false;
      }
    }
    return copied == local.length;
  }

  private boolean give() {
    boolean moved = false;
    for (Link link : links) {
      moved |= link.give(timer);
    }
    return moved;
  }

  private boolean copyLocally() {
    if (copied == local.length) {
      return false;
    }
    timer.enter(Phase.UNPACK);
    local[copied++].copy(fields, fields);
    return true;
  }
}
