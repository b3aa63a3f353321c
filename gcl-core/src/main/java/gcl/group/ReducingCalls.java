package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Reducing;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.transport.Turn;
import java.util.function.BinaryOperator;

/** A {@link GroupCommunicator}'s reductions. Each checks that it is open, and takes the turn. */
interface ReducingCalls extends Reducing {
  Group group();

  Reducer reducer();

  ValueCollectives encoded();

  @Override
  default void barrier() {
    try (Turn _ = group().enter("barrier")) {
      reducer().barrier();
    }
  }

  @Override
  default double allReduce(double value, Reduction reduction) {
    try (Turn _ = group().enter("allReduce")) {
      return reducer().allReduce(value, reduction);
    }
  }

  @Override
  default long allReduce(long value, Reduction reduction) {
    try (Turn _ = group().enter("allReduce")) {
      return reducer().allReduce(value, reduction);
    }
  }

  @Override
  default int allReduce(int value, Reduction reduction) {
    try (Turn _ = group().enter("allReduce")) {
      return reducer().allReduce(value, reduction);
    }
  }

  @Override
  default void allReduce(Span values, Reduction reduction) {
    try (Turn _ = group().enter("allReduce")) {
      reducer().allReduce(values, reduction);
    }
  }

  @Override
  default <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec) {
    try (Turn _ = group().enter("allReduce")) {
      return encoded().allReduce(value, operator, codec);
    }
  }

  @Override
  default void reduce(int root, Span values, Reduction reduction) {
    try (Turn _ = group().enter("reduce")) {
      reducer().reduce(root, values, reduction);
    }
  }

  @Override
  default int[] minLocation(Span values) {
    try (Turn _ = group().enter("minLocation")) {
      return reducer().locate(Operation.MIN_LOCATION, values, Reduction.MIN);
    }
  }

  @Override
  default int[] maxLocation(Span values) {
    try (Turn _ = group().enter("maxLocation")) {
      return reducer().locate(Operation.MAX_LOCATION, values, Reduction.MAX);
    }
  }

  @Override
  default void scan(Span values, Reduction reduction) {
    try (Turn _ = group().enter("scan")) {
      reducer().scan(Operation.SCAN, values, reduction);
    }
  }

  @Override
  default void exclusiveScan(Span values, Reduction reduction) {
    try (Turn _ = group().enter("exclusiveScan")) {
      reducer().scan(Operation.EXCLUSIVE_SCAN, values, reduction);
    }
  }
}
