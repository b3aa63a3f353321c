package gcl.gpu.exchange;

import gcl.gpu.driver.LaunchRecorder;
import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.RankServices;

/** Runs steps under a driver's {@link LaunchRecorder}, and decides when that submits. */
final class GraphReplay {
  /** Buffers take turns in 2 steps, a queue's waits in 4, and swapped fields mostly in 2 or 3. */
  private static final int STEPS_PER_GRAPH = 12;

  private static final int MOST_STEPS_AHEAD = 2 * STEPS_PER_GRAPH;

  /** A step polls a few times even if it has nothing to wait for. */
  private static final int POLLS_OF_NO_WAIT = 64;

  private static final long NANOS_BETWEEN_CHECKS = 1_000_000_000;

  private final WorkQueue queue;
  private final RankServices self;
  private final LaunchRecorder recorder;
  private final Throttle throttle = new Throttle();

  private boolean running;
  private boolean submitted;
  private int polls;

  GraphReplay(WorkQueue queue, RankServices self, LaunchRecorder recorder) {
    this.queue = queue;
    this.self = self;
    this.recorder = recorder;
  }

  boolean isRunning() {
    return running;
  }

  void run(int times, Runnable step) {
    recorder.start();
    running = true;
    try {
      if (self.isOneProcess()) { // threads submit each signal at once
        loop(times, step);
      } else {
        self.advancing(this::submitInLongWait, () -> loop(times, step));
      }
    } finally {
      running = false;
      recorder.stop();
    }
  }

  void submit() {
    submitted = true;
    recorder.submit();
  }

  /** Another process may need a signal that is held back, before it can end this rank's wait. */
  private boolean submitInLongWait() {
    if (++polls > POLLS_OF_NO_WAIT) {
      recorder.submit();
    }
    return false;
  }

  private void loop(int times, Runnable step) {
    submitted = false;
    for (int n = 0; n < times; n++) {
      polls = 0;
      step.run();
      if ((n + 1) % STEPS_PER_GRAPH == 0 || n + 1 == times) {
        if (!submitted || !self.isOneProcess()) {
          recorder.submit();
        }
        throttle.await();
        submitted = false;
      }
    }
  }

  /** Keeps the host near its device, by the signal pages and so with no call of the driver. */
  private final class Throttle implements Awaited, Activity {
    private long checked;

    void await() {
      if (!poll()) {
        checked = System.nanoTime();
        self.await(this, this);
      }
    }

    @Override
    public boolean poll() {
      return queue.stepsAhead() <= MOST_STEPS_AHEAD;
    }

    /** A device on which a kernel has crashed writes to no page again. */
    @Override
    public boolean advance() {
      if (System.nanoTime() - checked > NANOS_BETWEEN_CHECKS) {
        checked = System.nanoTime();
        recorder.requireSound();
      }
      return false;
    }

    @Override
    public boolean busy() {
      return !queue.starved();
    }

    @Override
    public String describe() {
      return queue.describeWait();
    }
  }
}
