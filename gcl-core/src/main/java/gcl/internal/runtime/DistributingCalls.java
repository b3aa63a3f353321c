package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Distributing;
import gcl.comm.Span;
import java.util.List;

/** A {@link GroupCommunicator}'s collectives that move values, guarded as its reductions are. */
interface DistributingCalls extends Distributing {
  Group group();

  SpanCollectives spans();

  ValueCollectives encoded();

  @Override
  default void broadcast(int root, Span values) {
    group().runCollective("broadcast", () -> spans().broadcast(root, values));
  }

  @Override
  default <T> T broadcast(int root, T value, Codec<T> codec) {
    return group().collective("broadcast", () -> encoded().broadcast(root, value, codec));
  }

  @Override
  default void gather(int root, Span own, Span all) {
    group().runCollective("gather", () -> spans().gather(root, own, all, null));
  }

  @Override
  default void gather(int root, Span own, Span all, int[] counts) {
    group().runCollective("gather", () -> spans().gather(root, own, all, counts));
  }

  @Override
  default <T> List<T> gather(int root, T value, Codec<T> codec) {
    return group().collective("gather", () -> encoded().gather(root, value, codec));
  }

  @Override
  default void scatter(int root, Span all, Span own) {
    group().runCollective("scatter", () -> spans().scatter(root, all, own, null));
  }

  @Override
  default void scatter(int root, Span all, Span own, int[] counts) {
    group().runCollective("scatter", () -> spans().scatter(root, all, own, counts));
  }

  @Override
  default <T> T scatter(int root, List<T> values, Codec<T> codec) {
    return group().collective("scatter", () -> encoded().scatter(root, values, codec));
  }

  @Override
  default void allGather(Span own, Span all) {
    group().runCollective("allGather", () -> spans().allGather(own, all, null));
  }

  @Override
  default void allGather(Span own, Span all, int[] counts) {
    group().runCollective("allGather", () -> spans().allGather(own, all, counts));
  }

  @Override
  default <T> List<T> allGather(T value, Codec<T> codec) {
    return group().collective("allGather", () -> encoded().allGather(value, codec));
  }

  @Override
  default void allToAll(Span out, Span in) {
    group().runCollective("allToAll", () -> spans().allToAll(out, in));
  }

  @Override
  default void allToAll(Span out, int[] outCounts, Span in, int[] inCounts) {
    group().runCollective("allToAll", () -> spans().allToAll(out, outCounts, in, inCounts));
  }

  @Override
  default <T> List<T> allToAll(List<T> values, Codec<T> codec) {
    return group().collective("allToAll", () -> encoded().allToAll(values, codec));
  }
}
