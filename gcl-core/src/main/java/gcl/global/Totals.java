package gcl.global;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.Hash;
import java.util.Arrays;
import java.util.List;

/**
 * Combines the ranks' shares of a reduction in one collective. A hash of what each rank was asked
 * goes along, so that ranks that disagree fail rather than add unlike things.
 */
final class Totals {
  private static final long DISSENT = -1;

  private Totals() {}

  /** What a rank was asked. Its hash is the same in every JVM; its text follows "rank 2 has". */
  interface Question {
    int hash();

    String text();
  }

  /** Replaces a sum with that of all ranks. */
  static void add(Communicator comm, ExactSum sum, Question question) {
    long[] words = new long[ExactSum.WORDS + 1];
    sum.copyWords(words, 0);
    words[ExactSum.WORDS] = mark(question);
    comm.allReduce(Span.of(words), Reduction.SUM);
    if (words[ExactSum.WORDS] != mark(question) * comm.size()) {
      Agreement.require(comm, List.of(question.text()));
    }
    sum.clear();
    sum.addWords(words, 0);
  }

  /** Returns the first of all ranks' words, in the order of a dictionary. */
  static long[] first(Communicator comm, long[] words, Question question) {
    long[] marked = Arrays.copyOf(words, words.length + 1);
    marked[words.length] = mark(question);
    long[] first = comm.allReduce(marked, Totals::first, Codec.LONGS);
    if (first[words.length] == DISSENT) {
      Agreement.require(comm, List.of(question.text()));
    }
    return first;
  }

  private static long[] first(long[] a, long[] b) {
    int mark = a.length - 1;
    long[] first = (Arrays.compare(a, b) <= 0 ? a : b).clone();
    first[mark] = a[mark] == b[mark] ? a[mark] : DISSENT;
    return first;
  }

  /** Scrambles the hash, or boxes that step with the rank would average to the middle one's. */
  private static long mark(Question question) {
    return Hash.mix(question.hash()) >>> 1;
  }
}
