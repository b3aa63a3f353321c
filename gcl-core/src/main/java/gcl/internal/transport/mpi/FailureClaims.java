package gcl.internal.transport.mpi;

import gcl.internal.os.IdleStrategy;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Chooses the rank that reports a failure. Often all fail alike, and the user wants to read it
 * once.
 *
 * <p>A failing rank claims the report unless it hears of a claim first. Higher ranks wait longer,
 * and of two that claim at once the lower reports. A claim goes to the ranks at distances 1, 2, 4
 * and so on, and those that have failed or are stalled pass it on.
 */
final class FailureClaims {
  private static final int NONE = Integer.MAX_VALUE;
  private static final Duration BACKOFF = Duration.ofMillis(30);
  private static final Duration CROSSING = Duration.ofMillis(200);

  private final Endpoint control;
  private final int[] claimant = new int[1];
  private @Nullable MessageTransfer arriving;
  private int lowest = NONE;

  FailureClaims(Endpoint control) {
    this.control = control;
  }

  /** Returns whether this rank, which has failed, is the one to say so. */
  boolean claim() {
    int rank = control.rank();
    int bits = Integer.SIZE - Integer.numberOfLeadingZeros(rank);
    if (IdleStrategy.within(BACKOFF.multipliedBy(bits + 1L), () -> passOn() != NONE)) {
      return false;
    }
    spread(rank);
    return !IdleStrategy.within(CROSSING, () -> passOn() < rank);
  }

  void passOnFor(Duration time) {
    IdleStrategy.within(
        time,
        () -> {
          passOn();
          return false;
        });
  }

  /** Passes on any lower claim that has come, and returns the lowest claimant so far. */
  int passOn() {
    while (arriving != null || control.probe(Endpoint.ANY, ControlTags.CLAIM) != null) {
      if (arriving == null) {
        arriving =
            control.receive(Endpoint.ANY, ControlTags.CLAIM, MemorySegment.ofArray(claimant));
      }
      if (!arriving.test()) {
        break;
      }
      arriving = null;
      if (claimant[0] < lowest) {
        spread(claimant[0]);
      }
    }
    return lowest;
  }

  private void spread(int rank) {
    lowest = rank;
    MemorySegment claim = MemorySegment.ofArray(new int[] {rank});
    IntStream.iterate(1, distance -> distance < control.size(), distance -> 2 * distance)
        .flatMap(distance -> IntStream.of(distance, -distance))
        .map(distance -> Math.floorMod(control.rank() + distance, control.size()))
        .distinct()
        .forEach(peer -> control.send(peer, ControlTags.CLAIM, claim));
  }
}
