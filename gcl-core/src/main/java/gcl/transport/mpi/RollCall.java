package gcl.transport.mpi;

import gcl.error.CommunicationException;
import gcl.transport.Awaited;
import gcl.transport.mpi.binding.MpiComm;
import gcl.transport.mpi.binding.MpiRequest;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out that all ranks have left the job, or that the rest wait for one that has.
 *
 * <p>A rank answers a round only if it has left or has long been stalled, so a running job pays
 * nothing. It says {@code STUCK} if nothing has moved for it since its last answer, though it has
 * kept polling for a pause after that round ended. Every rank's pause began after all had answered.
 * So if all are stuck or gone, nothing was on its way, and nothing will be. Two such rounds are
 * asked for, in case a rank was off its core.
 */
final class RollCall {
  private static final long MOVED = 0;
  private static final long STUCK = 1;
  private static final long LEFT = 2;

  private static final long FIRST_PAUSE_NANOS = 1_000_000_000;
  private static final long PAUSE_NANOS = 500_000_000;
  private static final int PAUSE_POLLS = 100;
  private static final int IDLE_ROUNDS = 2;

  /** MPI shows no progress within a message, so each byte under way is given time, at 10 MB/s. */
  private static final long NANOS_PER_BYTE = 100;

  private final MpiComm control;
  private final MpiRequest request;
  private final Traffic traffic;
  private @Nullable Gathering round;
  private boolean stalled;
  private boolean moved = true;
  private long stalledSince;
  private long pauseEnd;
  private int polls;
  private int idleRounds;
  private int firstGone;
  private int firstStaying;

  RollCall(MpiComm control, MpiRequest request, Traffic traffic) {
    this.control = control;
    this.request = request;
    this.traffic = traffic;
  }

  /** Takes part for a rank whose wait has polled in vain, and throws if it always will. */
  void stalled(Awaited awaited) {
    long now = System.nanoTime();
    if (!stalled) {
      stalled = true;
      stalledSince = now;
      pause(FIRST_PAUSE_NANOS);
    }
    if (round != null) {
      if (roundEnded(round) && hopeless() && !moved) {
        throw new CommunicationException(
            ("rank %d has returned but rank %d waits for %s; check that all ranks make the same"
                    + " calls in the same order")
                .formatted(firstGone, control.rank(), awaited.describe()));
      }
    } else if (++polls > PAUSE_POLLS && now - pauseEnd > 0) {
      boolean slow = now - stalledSince < traffic.bytesUnderWay() * NANOS_PER_BYTE;
      answer(moved || slow ? MOVED : STUCK);
    }
  }

  void resumed() {
    stalled = false;
    moved = true;
  }

  /**
   * Takes part for a rank that has left, and returns whether all have.
   *
   * @throws CommunicationException if the others are stuck
   */
  boolean allLeft() {
    if (round == null) {
      answer(LEFT);
    } else if (roundEnded(round)) {
      if (hopeless()) {
        throw new CommunicationException(
            ("rank %d has returned but rank %d still waits for it; check that all ranks make the"
                    + " same calls in the same order")
                .formatted(firstGone, firstStaying));
      }
      return firstStaying < 0;
    }
    return false;
  }

  /** Returns whether the ranks have found that the job cannot go on. */
  boolean hopeless() {
    return idleRounds >= IDLE_ROUNDS;
  }

  private void answer(long state) {
    round = new Gathering(request, control, state);
    moved = false;
  }

  private boolean roundEnded(Gathering answers) {
    if (!answers.test()) {
      return false;
    }
    round = null;
    pause(PAUSE_NANOS);
    firstGone = first(answers, LEFT, LEFT);
    firstStaying = first(answers, MOVED, STUCK);
    boolean idle = firstGone >= 0 && firstStaying >= 0 && first(answers, MOVED, MOVED) < 0;
    idleRounds = idle ? idleRounds + 1 : 0;
    return true;
  }

  private void pause(long nanos) {
    pauseEnd = System.nanoTime() + nanos;
    polls = 0;
  }

  private static int first(Gathering answers, long lowest, long highest) {
    return IntStream.range(0, answers.ranks())
        .filter(rank -> answers.word(rank, 0) >= lowest && answers.word(rank, 0) <= highest)
        .findFirst()
        .orElse(-1);
  }
}
