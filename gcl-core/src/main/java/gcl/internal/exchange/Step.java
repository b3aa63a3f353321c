package gcl.internal.exchange;

import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.Executor;
import gcl.internal.spi.Phase;
import gcl.internal.trace.PhaseTimer;
import gcl.internal.transport.FailureState;
import gcl.internal.transport.Progress;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * The life of an exchange's step: its executors begin it, every wait of the rank advances them, and
 * they end it once all are done. If anything throws, they give it up.
 */
final class Step implements Awaited, Activity {
  private final ExchangePlan plan;
  private final BoundFields fields;
  private final PhaseTimer timer;
  private final FailureState failure;
  private final Progress progress;
  private Executor[] executors = {};

  /** How many of the executors have begun. One may wait while it begins, which advances them. */
  private int begun;

  private boolean split;
  private boolean holding;
  private long number;

  Step(ExchangePlan plan, BoundFields fields, PhaseTimer timer, FailureState failure) {
    this.failure = failure;
    this.plan = plan;
    this.fields = fields;
    this.timer = timer;
    this.progress = plan.communicator().context().progress();
  }

  /** Has these carry out the steps from now on. They begin in this order. */
  void use(List<Executor> next) {
    executors = next.toArray(Executor[]::new);
  }

  /** Returns whether a step has begun and not ended. */
  boolean isOpen() {
    return begun > 0;
  }

  /** Returns whether the last step was split into begin and end. */
  boolean isSplit() {
    return split;
  }

  void run() {
    split = false;
    attempt(Step::start);
    attempt(Step::complete);
  }

  void begin() {
    split = true;
    attempt(Step::start);
    timer.pause();
  }

  /** Runs a whole step in the form that the last one had. */
  void repeat() {
    if (split) {
      begin();
      end();
    } else {
      run();
    }
  }

  boolean test() {
    try {
      return progress.test(this);
    } catch (RuntimeException | Error e) {
      abandon(e);
      throw e;
    }
  }

  void end() {
    timer.enter(Phase.WAIT);
    attempt(Step::complete);
  }

  @Override
  public boolean advance() {
    boolean moved = false;
    for (int n = 0; n < begun; n++) {
      moved |= executors[n].advance();
    }
    return moved;
  }

  @Override
  public boolean busy() {
    for (int n = 0; n < begun; n++) {
      if (executors[n].busy()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public boolean poll() {
    boolean done = true;
    for (Executor executor : executors) {
      done &= executor.done(); // every one, as any may throw what explains a stall
    }
    return done;
  }

  @Override
  public String describe() {
    List<Integer> ranks = needs();
    String whom =
        ranks.isEmpty()
            ? "its device"
            : ranks.size() == 1 ? "rank " + ranks.getFirst() : "ranks " + ranks;
    String call = split ? "end()" : plan.kind().isRedistribution() ? "run()" : "exchange()";
    return "%s in %s of %s, step %d".formatted(whom, call, plan.name(), number);
  }

  @Override
  public List<Integer> needs() {
    return Stream.of(executors)
        .flatMap(executor -> executor.awaitedRanks().stream())
        .distinct()
        .map(plan.communicator()::worldRank)
        .toList();
  }

  @Override
  public boolean isObligatory() {
    return true;
  }

  private void attempt(Consumer<Step> part) {
    try {
      part.accept(this);
    } catch (RuntimeException | Error e) {
      abandon(e);
      throw e;
    }
  }

  private void start() {
    number++;
    timer.begin();
    timer.enter(Phase.PACK);
    fields.moveToDevice();
    progress.add(this);
    while (begun < executors.length) {
      executors[begun++].begin(split);
    }
    if (split) {
      fields.hold(); // last, so that no neighbour waits for it
      holding = true;
    }
  }

  private void complete() {
    progress.await(this);
    begun = 0;
    for (Executor executor : executors) {
      executor.end();
    }
    shut();
  }

  private void abandon(Throwable cause) {
    failure.record(cause);
    for (Executor executor : executors) {
      executor.abandon();
    }
    fields.abandon();
    shut();
  }

  private void shut() {
    begun = 0;
    progress.remove(this);
    if (holding) {
      holding = false;
      fields.release();
    }
    timer.end();
  }
}
