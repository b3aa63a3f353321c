package gcl.comm;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;

/**
 * The collectives of a {@link Communicator} that combine the ranks' values.
 *
 * <p>The order of combination depends on the number of ranks alone, so a result has the same bits
 * on every rank, in every run and on every transport. Complex numbers are summed as a span of real
 * and imaginary parts. Ranks that pass different counts, types, roots or reductions all throw.
 */
public interface Reducing {
  /** Returns once every rank has called it. It completes no request, exchange or transfer. */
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

  /** Returns all ranks' values combined by an associative operator, lower ranks on its left. */
  <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec);

  /** Replaces each of the root's values with its reduction. The other ranks keep theirs. */
  void reduce(int root, Span values, Reduction reduction);

  /** Returns the least value and who holds it. */
  default Extremum minLocation(double value) {
    double[] least = {value};
    int rank = minLocation(Span.of(least))[0];
    return new Extremum(least[0], rank);
  }

  /**
   * Replaces each value with the least over all ranks, and returns the lowest rank holding each.
   */
  int[] minLocation(Span values);

  /** Returns the greatest value and who holds it. */
  default Extremum maxLocation(double value) {
    double[] greatest = {value};
    int rank = maxLocation(Span.of(greatest))[0];
    return new Extremum(greatest[0], rank);
  }

  /** Replaces each value with the greatest, and returns the lowest rank holding each. */
  int[] maxLocation(Span values);

  /** Returns the reduction over the ranks up to and including this one. */
  default double scan(double value, Reduction reduction) {
    double[] values = {value};
    scan(Span.of(values), reduction);
    return values[0];
  }

  /** Returns the reduction over the ranks up to and including this one. */
  default long scan(long value, Reduction reduction) {
    long[] values = {value};
    scan(Span.of(values), reduction);
    return values[0];
  }

  /** Returns the reduction over the ranks up to and including this one. */
  default int scan(int value, Reduction reduction) {
    int[] values = {value};
    scan(Span.of(values), reduction);
    return values[0];
  }

  /** Replaces each value with its reduction over the ranks up to and including this one. */
  void scan(Span values, Reduction reduction);

  /** Returns the reduction over the ranks below this one; on rank 0, its identity. */
  default double exclusiveScan(double value, Reduction reduction) {
    double[] values = {value};
    exclusiveScan(Span.of(values), reduction);
    return values[0];
  }

  /** Returns the reduction over the ranks below this one; on rank 0, its identity. */
  default long exclusiveScan(long value, Reduction reduction) {
    long[] values = {value};
    exclusiveScan(Span.of(values), reduction);
    return values[0];
  }

  /** Returns the reduction over the ranks below this one; on rank 0, its identity. */
  default int exclusiveScan(int value, Reduction reduction) {
    int[] values = {value};
    exclusiveScan(Span.of(values), reduction);
    return values[0];
  }

  /**
   * Replaces each value with its reduction over the ranks below this one. Rank 0 gets the identity:
   * 0 for a sum, 1 for a product, and the far end of the type for a minimum or maximum.
   */
  void exclusiveScan(Span values, Reduction reduction);

  /** Returns the elements of all ranks' sets, in the order of the ranks. */
  default <T> Set<T> union(Set<T> elements, Codec<T> codec) {
    Codec<Set<T>> sets = codec.list().map(LinkedHashSet::new, List::copyOf);
    BinaryOperator<Set<T>> join =
        (lower, higher) -> {
          var both = new LinkedHashSet<>(lower);
          both.addAll(higher);
          return both;
        };
    return Collections.unmodifiableSet(allReduce(elements, join, sets));
  }

  /** Returns the entries of all ranks' maps. Of those with the same key, the lowest rank's wins. */
  default <K, V> Map<K, V> union(Map<K, V> entries, Codec<K> keys, Codec<V> values) {
    BinaryOperator<Map<K, V>> join =
        (lower, higher) -> {
          var both = new LinkedHashMap<>(lower);
          higher.forEach(both::putIfAbsent);
          return both;
        };
    return Collections.unmodifiableMap(allReduce(entries, join, Formats.map(keys, values)));
  }
}
