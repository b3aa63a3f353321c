package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Reducing;
import gcl.comm.Reduction;
import gcl.comm.Span;
import java.util.function.BinaryOperator;

/** A {@link GroupCommunicator}'s reductions. Each is one {@link Group#collective}. */
interface ReducingCalls extends Reducing {
  Group group();

  Reducer reducer();

  ValueCollectives encoded();

  @Override
  default void barrier() {
    group().runCollective("barrier", () -> reducer().barrier());
  }

  @Override
  default double allReduce(double value, Reduction reduction) {
    return group().collective("allReduce", () -> reducer().allReduce(value, reduction));
  }

  @Override
  default long allReduce(long value, Reduction reduction) {
    return group().collective("allReduce", () -> reducer().allReduce(value, reduction));
  }

  @Override
  default int allReduce(int value, Reduction reduction) {
    return group().collective("allReduce", () -> reducer().allReduce(value, reduction));
  }

  @Override
  default void allReduce(Span values, Reduction reduction) {
    group().runCollective("allReduce", () -> reducer().allReduce(values, reduction));
  }

  @Override
  default <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec) {
    return group().collective("allReduce", () -> encoded().allReduce(value, operator, codec));
  }

  @Override
  default void reduce(int root, Span values, Reduction reduction) {
    group().runCollective("reduce", () -> reducer().reduce(root, values, reduction));
  }

  @Override
  default int[] minLocation(Span values) {
    return group()
        .collective(
            "minLocation", () -> reducer().locate(Operation.MIN_LOCATION, values, Reduction.MIN));
  }

  @Override
  default int[] maxLocation(Span values) {
    return group()
        .collective(
            "maxLocation", () -> reducer().locate(Operation.MAX_LOCATION, values, Reduction.MAX));
  }

  @Override
  default void scan(Span values, Reduction reduction) {
    group().runCollective("scan", () -> reducer().scan(Operation.SCAN, values, reduction));
  }

  @Override
  default void exclusiveScan(Span values, Reduction reduction) {
    group()
        .runCollective(
            "exclusiveScan", () -> reducer().scan(Operation.EXCLUSIVE_SCAN, values, reduction));
  }
}
