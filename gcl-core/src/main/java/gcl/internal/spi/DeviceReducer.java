package gcl.internal.spi;

import gcl.internal.plan.StridedView;
import gcl.internal.reduction.Goal;
import gcl.internal.reduction.Superaccumulator;

/**
 * Reduces values where they lie on a device. The calls that take values only queue work. One that
 * returns a result waits for the device, and starts the next reduction.
 */
public interface DeviceReducer {
  /** Some values of a field. The view has no list. */
  record Operand(DeviceMemory memory, StridedView view) {}

  /**
   * The winner of a search.
   *
   * @param key its key, as {@link Goal} defines that
   * @param place how many values of its operand came before it, or -1 if there were none at all
   */
  record Extreme(long key, double value, long place) {}

  /** Forgets all values, in case a failure has kept their result from being taken. */
  void clear();

  /** Adds values, or their magnitudes, to the sum. */
  void add(Operand values, boolean magnitudes);

  /** Adds the products of values whose views have the same counts. */
  void addProducts(Operand left, Operand right);

  /** Adds the sum to one on the host. */
  void takeSum(Superaccumulator into);

  /** Searches more values. Of equal ones in an operand, the first wins. */
  void search(Operand values, Goal goal);

  Extreme takeExtreme();

  /**
   * Returns the sum of {@code mix(mix(n) ^ bits)} over the values, as {@code Replicas} does on the
   * host.
   */
  long digest(Operand values);
}
