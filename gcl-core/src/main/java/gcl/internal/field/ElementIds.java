package gcl.internal.field;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Hash;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * The global ids of a rank's elements.
 *
 * @param of gives the id of a local index
 * @param total the number of elements that all ranks own
 * @param digest a hash of all their ids, whoever owns them
 */
public record ElementIds(IntToLongFunction of, long total, long digest) {
  /**
   * Counts and hashes the ids of all ranks' first elements, which are the owned ones. Collective.
   */
  public static ElementIds agree(Communicator comm, int owned, IntToLongFunction ids, long salt) {
    long[] sums = {
      owned,
      IntStream.range(0, owned)
          .mapToLong(n -> Hash.mix(Hash.mix(ids.applyAsLong(n)) + salt + 1))
          .sum()
    };
    comm.allReduce(Span.of(sums), Reduction.SUM);
    return new ElementIds(ids, sums[0], sums[1]);
  }

  /** Returns whether another has the same ids, and this rank's first ones at the same indices. */
  public boolean isInOrderOf(ElementIds other, int owned) {
    return digest == other.digest
        && IntStream.range(0, owned).allMatch(n -> of.applyAsLong(n) == other.of.applyAsLong(n));
  }
}
