package gcl.internal.transport.mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.error.CommunicationException;
import gcl.internal.spi.Awaited;
import gcl.internal.transport.Deadlock;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds out that all ranks have left the job, or that those which have not can never go on.
 *
 * <p>A rank answers a round only if it has left or has long been stalled, so a running job pays
 * nothing. It says {@code STUCK} if nothing has moved for it since its last answer, though it has
 * kept polling for a pause after that round ended. Every rank's pause began after all had answered.
 * So if all are stuck or gone, nothing was on its way, and nothing will be. Several such rounds are
 * asked for, in case a rank was off its core or the network held a message back. In all but the
 * first, the lowest of the stuck ranks also say what they wait for.
 */
final class DeadlockDetector {
  // The states, each of which is a bit of an answer's first word.
  private static final long MOVED = 1;
  private static final long STUCK = 2;

  /** The program has returned, but messages of the transport's own are still to come. */
  private static final long LEAVING = 4;

  private static final long LEFT = 8;

  private static final long FIRST_PAUSE_NANOS = 1_000_000_000;
  private static final long PAUSE_NANOS = 500_000_000;
  private static final int PAUSE_POLLS = 100;

  /** These suffice where there is more to go by: a rank that has gone, or a hunt for mistakes. */
  private static final int FEW_IDLE_ROUNDS = 2;

  private static final int MANY_IDLE_ROUNDS = 20;

  /** After the state, an answer has a bit for each rank that has gone, and then the texts. */
  private static final int GONE = 1;

  private static final int TEXT_WORDS = 24;

  private final MpiComm control;
  private final MpiRequest request;
  private final BooleanSupplier slow;
  private final boolean eager;
  private final int firstText;

  /** The ranks that had returned in the last round. Between two idle rounds none joins them. */
  private BitSet gone = new BitSet();

  private @Nullable OrAllReduce round;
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
    firstText = GONE + Math.ceilDiv(control.size(), Long.SIZE);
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
    long[] words = new long[firstText + (idleRounds == 0 ? 0 : Deadlock.RANKS_NAMED * TEXT_WORDS)];
    int rank = control.rank();
    words[0] = state;
    if (state == LEAVING || state == LEFT) {
      words[GONE + rank / Long.SIZE] = 1L << rank;
    } else if (state == STUCK && textOf(rank) < words.length) {
      ByteBuffer text =
          ByteBuffer.wrap(Arrays.copyOf(awaited.getBytes(UTF_8), TEXT_WORDS * Long.BYTES));
      text.asLongBuffer().get(words, textOf(rank), TEXT_WORDS);
    }
    round = OrAllReduce.ofAll(request, control, ControlTags.DEADLOCK, words);
    moved = false;
  }

  private boolean roundEnded(OrAllReduce answers) {
    if (!answers.test()) {
      return false;
    }
    round = null;
    pause(PAUSE_NANOS);
    long[] words = answers.result();
    gone = BitSet.valueOf(Arrays.copyOfRange(words, GONE, firstText));
    allLeft = words[0] == LEFT;
    idleRounds = (words[0] & (MOVED | STUCK)) == STUCK ? idleRounds + 1 : 0;
    deadlock =
        idleRounds >= (eager || !gone.isEmpty() ? FEW_IDLE_ROUNDS : MANY_IDLE_ROUNDS)
            ? Deadlock.of(control.size(), gone, rank -> awaitedBy(words, rank))
            : null;
    return true;
  }

  private void pause(long nanos) {
    pauseEnd = System.nanoTime() + nanos;
    polls = 0;
  }

  /** Returns where a stuck rank's text begins, by its place among those. */
  private int textOf(int rank) {
    return firstText + (rank - gone.get(0, rank).cardinality()) * TEXT_WORDS;
  }

  private String awaitedBy(long[] words, int rank) {
    ByteBuffer text = ByteBuffer.allocate(TEXT_WORDS * Long.BYTES);
    text.asLongBuffer().put(words, textOf(rank), TEXT_WORDS);
    return new String(text.array(), UTF_8).replace("\0", "");
  }
}
