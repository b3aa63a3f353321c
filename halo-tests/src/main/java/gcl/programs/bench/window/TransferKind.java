package gcl.programs.bench.window;

import gcl.comm.Span;
import gcl.window.Region;
import gcl.window.Scale;
import gcl.window.Transfer;
import gcl.window.Window;
import java.util.Locale;

/** What a timed transfer does. */
enum TransferKind {
  ACCUMULATE,
  PUT,
  GET;

  static final int FACTOR = 2;

  private static final Scale SCALE = Scale.of(FACTOR);

  /** Transfers between all of {@code own} and the start of a rank's part. */
  void run(Window window, Span own, int rank) {
    switch (this) {
      case ACCUMULATE -> window.accumulate(SCALE, own, rank, 0);
      case PUT -> window.put(own, rank, 0);
      case GET -> window.get(rank, 0, own);
    }
  }

  /** Starts a transfer between the same region of {@code own} and of a rank's part. */
  Transfer start(Window window, Span own, Region region, int rank) {
    return switch (this) {
      case ACCUMULATE -> window.startAccumulate(SCALE, own, region, rank, region);
      case PUT -> window.startPut(own, region, rank, region);
      case GET -> window.startGet(rank, region, own, region);
    };
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
