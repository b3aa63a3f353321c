package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Distributing;
import gcl.comm.Span;
import gcl.transport.Turn;
import java.util.List;

/** A {@link GroupCommunicator}'s collectives that move values, guarded as its reductions are. */
interface DistributingCalls extends Distributing {
  Group group();

  SpanCollectives spans();

  ValueCollectives encoded();

  @Override
  default void broadcast(int root, Span values) {
    try (Turn _ = group().enter("broadcast")) {
      spans().broadcast(root, values);
    }
  }

  @Override
  default <T> T broadcast(int root, T value, Codec<T> codec) {
    try (Turn _ = group().enter("broadcast")) {
      return encoded().broadcast(root, value, codec);
    }
  }

  @Override
  default void gather(int root, Span own, Span all) {
    try (Turn _ = group().enter("gather")) {
      spans().gather(root, own, all, null);
    }
  }

  @Override
  default void gather(int root, Span own, Span all, int[] counts) {
    try (Turn _ = group().enter("gather")) {
      spans().gather(root, own, all, counts);
    }
  }

  @Override
  default <T> List<T> gather(int root, T value, Codec<T> codec) {
    try (Turn _ = group().enter("gather")) {
      return encoded().gather(root, value, codec);
    }
  }

  @Override
  default void scatter(int root, Span all, Span own) {
    try (Turn _ = group().enter("scatter")) {
      spans().scatter(root, all, own, null);
    }
  }

  @Override
  default void scatter(int root, Span all, Span own, int[] counts) {
    try (Turn _ = group().enter("scatter")) {
      spans().scatter(root, all, own, counts);
    }
  }

  @Override
  default <T> T scatter(int root, List<T> values, Codec<T> codec) {
    try (Turn _ = group().enter("scatter")) {
      return encoded().scatter(root, values, codec);
    }
  }

  @Override
  default void allGather(Span own, Span all) {
    try (Turn _ = group().enter("allGather")) {
      spans().allGather(own, all, null);
    }
  }

  @Override
  default void allGather(Span own, Span all, int[] counts) {
    try (Turn _ = group().enter("allGather")) {
      spans().allGather(own, all, counts);
    }
  }

  @Override
  default <T> List<T> allGather(T value, Codec<T> codec) {
    try (Turn _ = group().enter("allGather")) {
      return encoded().allGather(value, codec);
    }
  }

  @Override
  default void allToAll(Span out, Span in) {
    try (Turn _ = group().enter("allToAll")) {
      spans().allToAll(out, in);
    }
  }

  @Override
  default void allToAll(Span out, int[] outCounts, Span in, int[] inCounts) {
    try (Turn _ = group().enter("allToAll")) {
      spans().allToAll(out, outCounts, in, inCounts);
    }
  }

  @Override
  default <T> List<T> allToAll(List<T> values, Codec<T> codec) {
    try (Turn _ = group().enter("allToAll")) {
      return encoded().allToAll(values, codec);
    }
  }
}
