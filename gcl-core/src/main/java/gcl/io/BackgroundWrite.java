package gcl.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import gcl.comm.Communicator;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.io.CollectiveErrors.Step;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;

/**
 * A record that is being written behind the solver. Each rank writes its blocks on a thread of its
 * own. The ranks' reports go up a binary tree, rank 0 counts the record or takes it back, and the
 * outcome comes down again. A report tells of a failure, and is empty if all went well.
 *
 * <p>That thread may not call the library, so the messages move whenever the rank waits in it, as
 * in any exchange. So a rank that closes the file need not wait for the others to do so too, which
 * they never would if it alone has thrown.
 */
final class BackgroundWrite implements Activity, Awaited {
  private static final Executor NEW_THREAD = Thread.ofPlatform().name("gcl-write").daemon()::start;
  private static final int TAG = 1;
  private static final int LONGEST_REPORT = 2 << 10;

  /** A report on its way from another rank. */
  private record Incoming(Request request, MemorySegment text) {
    /** Does not move other work along, as it is called from there. */
    boolean hasArrived() {
      return ((Awaited) request).poll();
    }

    String report() {
      return text.getString(0);
    }
  }

  private final CollectiveFile file;
  private final Communicator comm;
  private final RankContext self;
  private final List<Integer> children;
  private final List<Incoming> fromChildren;
  private final Optional<Incoming> fromParent;
  private final List<Request> sends = new ArrayList<>();

  private final CompletableFuture<String> ownReport;
  private final CompletableFuture<String> childrenReport = new CompletableFuture<>();
  private final CompletableFuture<String> subtreeReport;
  private final CompletableFuture<String> outcome;
  private boolean hasReported;
  private boolean hasPassedOn;
  private boolean isOver;

  /** Starts writing. Rank 0 then runs {@code publishing}, or after any failure {@code undoing}. */
  BackgroundWrite(CollectiveFile file, Step writing, Step publishing, Step undoing) {
    this.file = file;
    this.comm = file.messages();
    this.self = file.comm.context();
    int rank = comm.rank();
    children =
        IntStream.of(2 * rank + 1, 2 * rank + 2).filter(n -> n < comm.size()).boxed().toList();
    fromChildren = children.stream().map(this::expect).toList();
    fromParent = rank == 0 ? Optional.empty() : Optional.of(expect(parent()));
    ownReport = CompletableFuture.supplyAsync(() -> file.errors.complaintOf(writing), NEW_THREAD);
    subtreeReport = ownReport.thenCombine(childrenReport, BackgroundWrite::first);
    outcome =
        rank == 0
            ? subtreeReport.thenApplyAsync(
                report ->
                    first(report, file.errors.complaintOf(report.isEmpty() ? publishing : undoing)),
                NEW_THREAD)
            : new CompletableFuture<>();
    if (children.isEmpty()) {
      childrenReport.complete("");
    }
    self.progress().add(this);

    self.leakTracker().releaseAtEnd(this, this::awaitThreads);
  }

  /** Waits for the outcome, and returns it as the failure that all ranks throw, if it is one. */
  Optional<RuntimeException> await() {
    try {
      if (!isOver) {
        self.progress().await(this);
      }
    } finally {
      awaitThreads();
      retire();
    }
    return Optional.of(outcome.join())
        .filter(report -> !report.isEmpty())
        .map(file.errors::failure);
  }

  @Override
  public boolean advance() {
    if (ownReport.isDone()
        && !childrenReport.isDone()
        && fromChildren.stream().allMatch(Incoming::hasArrived)) {
      childrenReport.complete(
          fromChildren.stream().map(Incoming::report).reduce("", BackgroundWrite::first));
    } else if (fromParent.isPresent() && subtreeReport.isDone() && !hasReported) {
      hasReported = true;
      send(parent(), subtreeReport.join());
    } else if (hasReported && !outcome.isDone() && fromParent.orElseThrow().hasArrived()) {
      outcome.complete(fromParent.orElseThrow().report());
    } else if (outcome.isDone() && !hasPassedOn) {
      hasPassedOn = true;
      children.forEach(child -> send(child, outcome.join()));
    } else if (hasPassedOn && sends.stream().allMatch(send -> ((Awaited) send).poll())) {
      retire();
    } else {
      return false;
    }
    return true;
  }

  @Override
  public boolean busy() {
    return !ownReport.isDone() || isPublishing();
  }

  @Override
  public boolean poll() {
    return isOver;
  }

  @Override
  public String describe() {
    return "the other ranks to write their parts of a record of " + file.path;
  }

  private boolean isPublishing() {
    return fromParent.isEmpty() && childrenReport.isDone() && !outcome.isDone();
  }

  /** Nothing may be freed or unlocked while a thread is at work. Its wait is for the disk alone. */
  private void awaitThreads() {
    ownReport.join();
    if (isPublishing()) {
      outcome.join();
    }
  }

  private void retire() {
    isOver = true;
    self.progress().remove(this);

    self.leakTracker().closed(this);
  }

  private int parent() {
    return (comm.rank() - 1) / 2;
  }

  private Incoming expect(int rank) {
    Span text = Span.of(new byte[LONGEST_REPORT + 1]); // which leaves a zero at its end
    return new Incoming(comm.startReceive(rank, TAG, text), text.segment());
  }

  private void send(int rank, String report) {
    byte[] text = report.getBytes(UTF_8);
    sends.add(
        comm.startSend(rank, TAG, Span.of(text).slice(0, Math.min(text.length, LONGEST_REPORT))));
  }

  private static String first(String report, String other) {
    return report.isEmpty() ? other : report;
  }
}
