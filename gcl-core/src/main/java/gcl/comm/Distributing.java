package gcl.comm;

import java.util.List;

/**
 * The collectives of a {@link Communicator} that move values unchanged. Each has three forms: spans
 * of one count for all ranks, spans with a count for each rank, and values of unknown size through
 * a codec.
 *
 * <p>A span named {@code all} holds one block for each rank, side by side in the order of the
 * ranks. It may be longer than they are. Ranks that pass different counts, types or roots all
 * throw. Lists that are returned cannot be changed, and hold copies of what was passed.
 */
public interface Distributing {
  /** Returns the number of ranks. */
  int size();

  /** Returns the root's value. */
  default double broadcast(int root, double value) {
    double[] values = {value};
    broadcast(root, Span.of(values));
    return values[0];
  }

  /** Returns the root's value. */
  default long broadcast(int root, long value) {
    long[] values = {value};
    broadcast(root, Span.of(values));
    return values[0];
  }

  /** Returns the root's value. */
  default int broadcast(int root, int value) {
    int[] values = {value};
    broadcast(root, Span.of(values));
    return values[0];
  }

  /** Overwrites every rank's values with the root's. */
  void broadcast(int root, Span values);

  /** Returns the root's value. The others' are ignored. */
  <T> T broadcast(int root, T value, Codec<T> codec);

  /** Collects each rank's {@code own} in the root's {@code all}. The others' is ignored. */
  void gather(int root, Span own, Span all);

  /** Gathers {@code counts[n]} values from rank n. Every rank passes the counts. */
  void gather(int root, Span own, Span all, int[] counts);

  /** Returns every rank's value on the root, and an empty list elsewhere. */
  <T> List<T> gather(int root, T value, Codec<T> codec);

  /** Deals the root's {@code all} out to each rank's {@code own}. The others' is ignored. */
  void scatter(int root, Span all, Span own);

  /** Scatters {@code counts[n]} values to rank n. Every rank passes the counts. */
  void scatter(int root, Span all, Span own, int[] counts);

  /** Returns this rank's element of the root's list. The others' lists are ignored. */
  <T> T scatter(int root, List<T> values, Codec<T> codec);

  /** Returns every rank's value. */
  default double[] allGather(double value) {
    double[] all = new double[size()];
    allGather(Span.of(new double[] {value}), Span.of(all));
    return all;
  }

  /** Returns every rank's value. */
  default long[] allGather(long value) {
    long[] all = new long[size()];
    allGather(Span.of(new long[] {value}), Span.of(all));
    return all;
  }

  /** Returns every rank's value. */
  default int[] allGather(int value) {
    int[] all = new int[size()];
    allGather(Span.of(new int[] {value}), Span.of(all));
    return all;
  }

  /** Collects each rank's {@code own} in every rank's {@code all}. */
  void allGather(Span own, Span all);

  /** Collects {@code counts[n]} values from rank n on every rank. */
  void allGather(Span own, Span all, int[] counts);

  /** Returns every rank's value. */
  <T> List<T> allGather(T value, Codec<T> codec);

  /**
   * Cuts {@code out} into equal blocks and sends the nth to rank n, whose block for this rank
   * becomes the nth of {@code in}. The two must not overlap.
   */
  void allToAll(Span out, Span in);

  /** Sends {@code outCounts[n]} values to rank n, and receives {@code inCounts[n]} from it. */
  void allToAll(Span out, int[] outCounts, Span in, int[] inCounts);

  /** Sends the nth value to rank n, and returns what each rank sent to this one. */
  <T> List<T> allToAll(List<T> values, Codec<T> codec);
}
