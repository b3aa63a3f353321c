package gcl.stencil.internal.cpu;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.internal.kernel.Raw;
import gcl.internal.reduction.Superaccumulator;
import gcl.internal.spi.DeviceReducer;

/** One thread's or device's part of a reduction. */
public final class Accumulator {
  private final Superaccumulator sum = new Superaccumulator();
  private Reduction reduction = Reduction.SUM;
  private double extreme;

  /** Starts a sum, a minimum or a maximum of no terms. */
  public void start(Reduction kind) {
    reduction = kind;
    extreme = kind == Reduction.MIN ? Double.POSITIVE_INFINITY : Double.NEGATIVE_INFINITY;
    sum.clear();
  }

  /** Takes in another thread's terms. */
  public void add(Accumulator other) {
    sum.add(other.sum);
    extreme = pick(extreme, other.extreme);
  }

  /** Takes in the terms that a device has been given. */
  public void add(DeviceReducer device) {
    device.takeSum(sum);
    DeviceReducer.Extreme winner = device.takeExtreme();
    extreme = winner.place() < 0 ? extreme : pick(extreme, winner.value());
  }

  /** Returns the result over all ranks. Collective. */
  public double finish(Communicator communicator) {
    return reduction == Reduction.SUM
        ? Superaccumulator.allReduce(communicator, sum)[0]
        : communicator.allReduce(extreme, reduction);
  }

  /** Takes in the doubles of a row buffer. */
  void add(long address, int count) {
    if (reduction == Reduction.SUM) {
      for (int n = 0; n < count; n++) {
        sum.add(term(address, n));
      }
    } else {
      double best = extreme;
      for (int n = 0; n < count; n++) {
        double term = term(address, n);
        // Few terms win, so the test is predicted, and no term waits for the one before it.
        if (!(reduction == Reduction.MIN ? term > best : term < best)) {
          best = pick(best, term);
        }
      }
      extreme = best;
    }
  }

  private double pick(double a, double b) {
    return reduction == Reduction.MIN ? Math.min(a, b) : Math.max(a, b);
  }

  private static double term(long address, int n) {
    return ScalarAccess.loadDouble(Raw.inBounds(address + (long) n * Double.BYTES));
  }
}
