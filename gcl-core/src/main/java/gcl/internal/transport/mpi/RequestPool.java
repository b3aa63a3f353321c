package gcl.internal.transport.mpi;

import gcl.internal.spi.RankLock;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiRequest;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One rank's messages under way, which it keeps alive whether or not their callers do, and the
 * requests and buffers that they reuse.
 */
final class RequestPool {
  private static final int FIRST_SWEEP = 64;
  private static final int SKIPS_PER_TEST = 16;
  private static final int MOST_SPARE_REQUESTS = 1024;

  final Staging staging = new Staging();
  final RankLock lock;

  private final MpiBinding binding;
  private final @Nullable Thread onlyThread;
  private final ArrayDeque<MpiRequest> spare = new ArrayDeque<>();
  private final Set<PersistentMessage> persistent = new HashSet<>();
  private @Nullable MpiMessage[] active = new MpiMessage[FIRST_SWEEP];
  private int count;
  private int next;
  private int skipped;
  private boolean tested;
  private boolean moved;
  private boolean closed;

  RequestPool(MpiBinding binding, RankLock lock) {
    this.lock = lock;
    this.binding = binding;
    this.onlyThread = binding.allowsAnyThread() ? null : Thread.currentThread();
  }

  /** Takes the rank's lock, or throws unless this thread may call MPI now. */
  RankLock enter() {
    RankLock taken = lock.take();
    try {
      requireAccess();
    } catch (IllegalStateException e) {
      taken.close();
      throw e;
    }
    return taken;
  }

  /** Throws unless this thread, which holds the lock, may call MPI now. */
  void requireAccess() {
    if (closed) {
      throw new IllegalStateException("the job has ended; communicate only while it runs");
    }
    if (onlyThread != null && !onlyThread.equals(Thread.currentThread())) {
      throw MpiRuntime.wrongThread();
    }
  }

  MpiRequest takeRequest() {
    requireAccess();
    MpiRequest request = spare.pollLast();
    return request != null ? request : binding.newRequest();
  }

  void giveRequest(MpiRequest request) {
    if (spare.size() < MOST_SPARE_REQUESTS) {
      spare.addLast(request);
    }
  }

  void opened(PersistentMessage message) {
    persistent.add(message);
  }

  void closed(PersistentMessage message) {
    persistent.remove(message);
  }

  void add(MpiMessage message) {
    if (count == active.length) {
      sweep(); // for sends that nobody tests
      active = Arrays.copyOf(active, Math.max(active.length, 2 * count));
    }
    message.place = count;
    active[count++] = message;
  }

  void remove(MpiMessage message) {
    MpiMessage last = at(--count);
    active[message.place] = last;
    last.place = message.place;
    active[count] = null;
    message.place = MpiMessage.INACTIVE;
    moved = true;
  }

  /** Hears that a message's owner has just driven MPI, so that {@link #advance} need not. */
  void tested() {
    tested = true;
  }

  boolean isClosed() {
    return closed;
  }

  boolean isIdle() {
    return count == 0;
  }

  /**
   * Tests one message, which drives all of MPI's, and returns whether any has completed since the
   * last call.
   */
  boolean advance() {
    if (count > 0 && (!tested || ++skipped % SKIPS_PER_TEST == 0)) {
      next = next + 1 < count ? next + 1 : 0;
      at(next).poll();
    }
    boolean any = moved;
    tested = false;
    moved = false;
    return any;
  }

  long bytesUnderWay() {
    long bytes = 0;
    for (int n = 0; n < count; n++) {
      bytes += at(n).bytes();
    }
    return bytes;
  }

  /** Ends what the program has left unfinished. */
  void settle() {
    List.copyOf(persistent).forEach(PersistentMessage::close);
    for (int n = 0; n < count; n++) {
      at(n).withdraw();
    }
    sweep();
    while (count > 0) {
      at(0).abandon();
    }
  }

  /** Refuses all further use, without a call to MPI. */
  void close() {
    if (count > 0 && !closed) {
      MpiRuntime.keepForever(this);
    }
    staging.clear();
    closed = true;
  }

  private void sweep() {
    for (int n = count - 1; n >= 0; n--) {
      at(n).poll();
    }
  }

  private MpiMessage at(int place) {
    return Objects.requireNonNull(active[place]);
  }
}
