package gcl.internal.transport.threads;

import gcl.internal.os.NativeBuffer;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.Leftover;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.SharedHeap;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.Transport;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;

/** One thread rank's access to the others. */
final class ThreadTransport implements Transport {
  private static final long WIRE = Long.MIN_VALUE;
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /** With more ranks to a core than this, their polls between naps would fill the core. */
  private static final int MOST_POLLING_PER_CORE = 16;

  /** Several times what a poll and its two sleeps cost. A message ends the sleep at once. */
  private static final long SLEEP_NANOS_PER_RANK = 100_000;

  private final ThreadJob job;
  private final int rank;
  private final Inbox inbox;
  private final DeadlockWatch.Reporter reporter;
  private final Map<Long, Mailbox> mailboxes = new HashMap<>();
  private final Mailbox wireMailbox = new Mailbox();
  private final Endpoint wire;
  private final RankLock lock;

  /** Read by the ranks that copy from this one's memory. */
  final AtomicBoolean sendsCancelled = new AtomicBoolean();

  final SentMessages sent = new SentMessages();

  private boolean moved;

  ThreadTransport(ThreadJob job, int rank) {
    this.job = job;
    this.rank = rank;
    lock = new RankLock(rank);
    inbox = job.inbox(rank);
    reporter = job.watch.new Reporter(rank);
    wire = new ThreadEndpoint(this, WIRE, rank, job.size(), member -> member);
  }

  @Override
  public String name() {
    return "threads";
  }

  @Override
  public Endpoint wire() {
    return wire;
  }

  @Override
  public Endpoint open(int[] members, long id) {
    int own = 0;
    while (members[own] != rank) {
      own++;
    }
    return new ThreadEndpoint(this, id, own, members.length, member -> members[member]);
  }

  @Override
  public RmaWindow expose(int[] members, long id, NativeBuffer block, long longest) {
    throw new IllegalStateException("threads share all memory, so they expose none");
  }

  @Override
  public long hostOf(int other) {
    return 0;
  }

  @Override
  public SharedMemory sharedMemory() {
    return job.handles;
  }

  @Override
  public Optional<SharedHeap> sharedHeap() {
    return Optional.of(job.handles);
  }

  @Override
  public int spareCores() {
    return CORES - job.size();
  }

  @Override
  public int coresPerRank() {
    return Math.max(1, CORES / job.size());
  }

  @Override
  public boolean advance() {
    sortInbox();
    boolean any = moved;
    moved = false;
    return any;
  }

  @Override
  public RankLock lock() {
    return lock;
  }

  @Override
  public boolean hasReturned(int other) {
    return job.watch.hasReturned(other);
  }

  @Override
  public Optional<Runnable> freeAtEnd(Leftover leftover) {
    return Optional.of(job.freeAtEnd(leftover));
  }

  @Override
  public void awaitReturns() {
    job.awaitReturns(rank);
  }

  @Override
  public void cancelSends() {
    sendsCancelled.set(true);
  }

  @Override
  public void checkJob() {
    job.check();
  }

  @Override
  public void stalled(Awaited awaited) {
    reporter.stalled(awaited);
    if (sleepsUntilMessage()) {
      inbox.sleep(job.size() / CORES * SLEEP_NANOS_PER_RANK);
    }
  }

  @Override
  public boolean sleepsUntilMessage() {
    return job.size() / CORES > MOST_POLLING_PER_CORE;
  }

  @Override
  public void resumed() {
    reporter.resumed();
  }

  /**
   * Has the next {@link #advance} report progress. All that can end another rank's wait calls this,
   * which is what keeps the deadlock watch from a false alarm.
   */
  void noteProgress() {
    moved = true;
  }

  ThreadJob job() {
    return job;
  }

  void post(int worldRank, QueuedMessage message) {
    sent.add(worldRank, message.bytes());
    job.inbox(worldRank).add(message);
    noteProgress();
  }

  void sortInbox() {
    for (QueuedMessage message = inbox.take(); message != null; message = inbox.take()) {
      mailbox(message.space).arrive(message);
      noteProgress();
    }
  }

  /** A message may come before this rank has opened its space. */
  Mailbox mailbox(long space) {
    return space == WIRE ? wireMailbox : mailboxes.computeIfAbsent(space, _ -> new Mailbox());
  }

  void forget(long space) {
    mailboxes.remove(space);
  }
}
