package gcl.comm;

import java.util.List;

/** A group of ranks that can reach each other. */
public interface Communicator {
  /** Returns this rank's number, from 0. */
  int rank();

  /** Returns the number of ranks. */
  int size();

  /** Returns the name of the transport, such as {@code threads} or {@code mpi}. */
  String transport();

  /** Returns the name of this rank's host. */
  String host();

  /** Returns once every rank has called it. */
  void barrier();

  /** Returns whether every rank passed true. */
  default boolean all(boolean value) {
    return allReduce(value ? 1 : 0, Reduction.MIN) == 1;
  }

  /** Returns whether some rank passed true. */
  default boolean any(boolean value) {
    return allReduce(value ? 1 : 0, Reduction.MAX) == 1;
  }

  /** Returns the reduction of all ranks' values. */
  double allReduce(double value, Reduction reduction);

  /** Returns the reduction of all ranks' values. */
  long allReduce(long value, Reduction reduction);

  /** Returns the reduction of all ranks' values. */
  int allReduce(int value, Reduction reduction);

  /** Replaces each value with its reduction over all ranks. */
  void allReduce(Span values, Reduction reduction);

  /** Returns the root's value. The others' are ignored. */
  <T> T broadcast(int root, T value, Codec<T> codec);

  /** Returns every rank's value on the root, and an empty list elsewhere. */
  <T> List<T> gather(int root, T value, Codec<T> codec);

  /** Returns every rank's value. */
  <T> List<T> allGather(T value, Codec<T> codec);

  /** Sends, and returns when {@code data} may be written again. */
  default void send(int to, int tag, Span data) {
    startSend(to, tag, data).await();
  }

  /** Receives a message that is no longer than {@code into}. */
  default Status receive(int from, int tag, Span into) {
    return startReceive(from, tag, into).await();
  }

  /** Starts a send. */
  Request startSend(int to, int tag, Span data);

  /** Starts a receive. */
  Request startReceive(int from, int tag, Span into);
}
