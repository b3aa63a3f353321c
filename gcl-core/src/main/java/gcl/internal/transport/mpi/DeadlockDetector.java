package gcl.internal.transport.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.error.CommunicationException;
import gcl.internal.spi.Awaited;
import gcl.internal.transport.Deadlock;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds out that all ranks have left the job, or that those which have not can never go on.
 *
 * <p>A rank answers a round only if it has left or has long been stalled, so a running job pays
 * nothing. It says {@code STUCK} if nothing has moved for it since its last answer, though it has
 * kept polling for a pause after that round ended. Every rank's pause began after all had answered.
 * So if all are stuck or gone, nothing was on its way, and nothing will be. Several such rounds are
 * asked for, in case a rank was off its core or the network held a message back. In all but the
 * first, the ranks also say what they wait for.
 */
final class DeadlockDetector {
  private static final long MOVED = 0;
  private static final long STUCK = 1;

  /** The program has returned, but messages of the transport's own are still to come. */
  private static final long LEAVING = 2;

  private static final long LEFT = 3;

  private static final long FIRST_PAUSE_NANOS = 1_000_000_000;
  private static final long PAUSE_NANOS = 500_000_000;
  private static final int PAUSE_POLLS = 100;

  /** These suffice where there is more to go by: a rank that has gone, or a hunt for mistakes. */
  private static final int FEW_IDLE_ROUNDS = 2;

  private static final int MANY_IDLE_ROUNDS = 20;
  // An answer is one word of state, which the text may follow.
  private static final int STATE = 0;
  private static final int TEXT_WORDS = 24;

  private final MpiComm control;
  private final MpiRequest request;
  private final BooleanSupplier slow;
  private final boolean eager;
  private @Nullable Gathering round;
  private @Nullable CommunicationException deadlock;
  private boolean stalled;
  private boolean moved = true;
  private long pauseEnd;
  private int polls;
  private int idleRounds;
  private boolean allLeft;

  /**
   * Sets up one rank's part.
   *
   * @param slow whether this rank's data may still be on its way
   * @param eager whether to report a deadlock after few rounds
   */
  DeadlockDetector(MpiComm control, MpiRequest request, BooleanSupplier slow, boolean eager) {
    this.control = control;
    this.request = request;
    this.slow = slow;
    this.eager = eager;
  }

  /** Takes part for a rank whose wait has polled in vain, and throws if it always will. */
  void stalled(Awaited awaited) {
    if (!stalled) {
      stalled = true;
      pause(FIRST_PAUSE_NANOS);
    }
    if (round != null) {
      if (roundEnded(round) && !moved) {
        requireNoDeadlock();
      }
    } else if (++polls > PAUSE_POLLS && System.nanoTime() - pauseEnd > 0) {
      answer(moved || slow.getAsBoolean() ? MOVED : STUCK, awaited.describe());
    }
  }

  void resumed() {
    stalled = false;
    moved = true;
  }

  /**
   * Takes part for a rank that has left, and returns whether all have.
   *
   * @param settled whether this rank expects no more messages
   * @throws CommunicationException if the others are stuck
   */
  boolean allLeft(boolean settled) {
    if (round == null) {
      // A polling loop can end by itself, and send a last message after it has said STUCK.
      boolean gotAway = idleRounds > 0 && (moved || stalled);
      stalled = false;
      answer(gotAway ? MOVED : settled ? LEFT : LEAVING, "");
    } else if (roundEnded(round)) {
      requireNoDeadlock();
    }
    return allLeft;
  }

  /** Returns whether the ranks have found that the job cannot go on. */
  boolean hasFoundDeadlock() {
    return deadlock != null;
  }

  /** Throws if the ranks have found that the job cannot go on. */
  void requireNoDeadlock() {
    if (deadlock != null) {
      throw new CommunicationException(String.valueOf(deadlock.getMessage()));
    }
  }

  private void answer(long state, String awaited) {
    long[] words = new long[idleRounds == 0 ? 1 : 1 + TEXT_WORDS];
    words[STATE] = state;
    ByteBuffer text = ByteBuffer.allocate((words.length - 1) * Long.BYTES);
    byte[] bytes = awaited.getBytes(UTF_8);
    text.put(0, bytes, 0, Math.min(bytes.length, text.capacity()));
    text.asLongBuffer().get(words, 1, words.length - 1);
    round = new Gathering(request, control, words);
    moved = false;
  }

  private boolean roundEnded(Gathering answers) {
    if (!answers.test()) {
      return false;
    }
    round = null;
    pause(PAUSE_NANOS);
    BitSet gone = answers.ranksWith(STATE, LEFT);
    allLeft = gone.cardinality() == answers.ranks();
    gone.or(answers.ranksWith(STATE, LEAVING));
    boolean idle =
        answers.ranksWith(STATE, MOVED).isEmpty() && !answers.ranksWith(STATE, STUCK).isEmpty();
    idleRounds = idle ? idleRounds + 1 : 0;
    deadlock =
        idleRounds >= (eager || !gone.isEmpty() ? FEW_IDLE_ROUNDS : MANY_IDLE_ROUNDS)
            ? Deadlock.of(answers.ranks(), gone, rank -> awaitedBy(answers, rank))
            : null;
    return true;
  }

  private void pause(long nanos) {
    pauseEnd = System.nanoTime() + nanos;
    polls = 0;
  }

  private static String awaitedBy(Gathering answers, int rank) {
    ByteBuffer text = ByteBuffer.allocate(TEXT_WORDS * Long.BYTES);
    IntStream.rangeClosed(1, TEXT_WORDS).forEach(word -> text.putLong(answers.word(rank, word)));
    return new String(text.array(), UTF_8).replace("\0", "");
  }
}
