package gcl.internal.exchange;

import gcl.internal.plan.Plan;
import gcl.internal.spi.Executor;
import gcl.internal.spi.Phase;
import gcl.internal.trace.PhaseTimer;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Carries out a plan for the fields on the host. Each round gives one chunk to every link, makes
 * one chunk of local copies and takes one chunk from every link, so all work on the same planes
 * while they are in cache. A round does whatever it can and never waits, so ranks cannot block each
 * other. Some local copies come last, as they read what has arrived: wraps, and the combining of a
 * reverse exchange.
 */
final class HostExecutor implements Executor {
  private static final long SMALLEST_LOCAL_CHUNK = 16 << 10;

  private final Links connected;
  private final Link[] blockingLinks;
  private final Link[] splitLinks;

  private final Chunk[] local;

  private final Chunk[] last;
  private final MemorySegment[] fields;
  private final PhaseTimer timer;
  private boolean split;
  private int copied;
  private boolean done;
  private @Nullable RuntimeException failure;

  /** Connects with the plan's peers, all of which make this call with the same choice. */
  HostExecutor(
      ExchangePlan exchange, Plan plan, RouteChoice choice, BoundFields bound, PhaseTimer timer) {

    var compiler = new ChunkCompiler(bound.signatures(), choice.chunkBytes());
    this.connected = new Links(exchange, plan.remote(), choice, compiler, bound);
    this.blockingLinks = connected.blocking();
    this.splitLinks = connected.split();
    this.local =
        new ChunkCompiler(bound.signatures(), localChunkBytes(exchange, plan, choice))
            .local(plan.local());
    this.last =
        plan.stages().stream()
            .flatMap(stage -> Stream.of(compiler.local(stage)))
            .toArray(Chunk[]::new);

    this.fields = bound.memory();
    this.timer = timer;
  }

  @Override
  public void begin(boolean split) {
    this.split = split;
    copied = 0;
    done = false;
    for (Link link : links()) {
      link.start();
    }
    // A neighbour that keeps pace has sent the chunks whose planes are in cache now.
    boolean more = split && trySend();
    while (more) {
      copyLocally();
      more = trySend();
      if (more) {
        tryReceive();
      }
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

  @Override
  public boolean done() {
    if (failure != null) {
      throw failure;
    }
    return done;
  }

  @Override
  public void abandon() {
    for (Link link : links()) {
      link.abandon();
    }
  }

  @Override
  public List<Integer> awaitedRanks() {
    return Arrays.stream(links()).filter(link -> !link.done()).map(Link::peer).toList();
  }

  /** Returns how many neighbours are reached by messages. */
  int messageLinks() {
    return connected.byMessages();
  }

  /** Frees the buffers. No step is in flight. */
  void close() {
    connected.close();
  }

  private Link[] links() {
    return split ? splitLinks : blockingLinks;
  }

  private boolean round() {
    boolean outside = timer.isPaused(); // another call's wait is advancing us
    boolean moved = trySend();
    moved |= copyLocally();
    moved |= tryReceive();
    if (!done && allHasArrived()) {

      timer.enter(Phase.UNPACK);
      for (Chunk chunk : last) {
        chunk.copy(fields, fields);
      }
      done = true;
      moved = true;
    }
    if (outside) {
      timer.pause();
    } else if (!moved) {
      timer.enter(Phase.WAIT);
    }
    return moved;
  }

  private boolean allHasArrived() {
    for (Link link : links()) {
      if (!link.done()) {
        return false;
      }
    }
    return copied == local.length;
  }

  private boolean trySend() {
    boolean moved = false;
    for (Link link : links()) {
      moved |= link.trySend(timer);
    }
    return moved;
  }

  private boolean tryReceive() {
    boolean moved = false;
    for (Link link : links()) {
      moved |= link.tryReceive(timer);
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

  /** Gives the local copies as many chunks as the busiest link, so that they keep pace with it. */
  private static long localChunkBytes(ExchangePlan exchange, Plan plan, RouteChoice choice) {
    long busiest =
        plan.remote().stream().mapToLong(t -> exchange.bytesInto(t.incoming())).max().orElse(0);
    long rounds = Math.ceilDiv(busiest, choice.chunkBytes());
    return rounds == 0
        ? choice.chunkBytes()
        : Math.max(exchange.bytesInto(plan.local()) / rounds * 9 / 8, SMALLEST_LOCAL_CHUNK);
  }
}
