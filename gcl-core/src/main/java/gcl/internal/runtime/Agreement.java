package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.internal.os.Hash;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Checks that all ranks mean the same thing, before a difference can hang them or mix up cells. */
public final class Agreement {
  private static final String SEPARATOR = "\0";

  private static final String SAME_ARGUMENTS = "give all ranks the same arguments";

  private Agreement() {}

  /**
   * Throws on every rank, with both values, unless all state the same facts. Collective.
   *
   * @param facts each completes "rank 2 has ..."
   */
  public static void require(Communicator comm, List<String> facts) {
    require(comm, facts, SAME_ARGUMENTS);
  }

  /** Does the same, and ends the complaint with this remedy. */
  public static void require(Communicator comm, List<String> facts, String remedy) {
    sum(comm, new long[1], Hash.of(String.join(SEPARATOR, facts)), () -> facts, remedy);
  }

  /**
   * Sums words over all ranks, and checks their facts for the latency of that one collective.
   *
   * @param words the last of them is this method's own
   * @param hash of the facts, the same in every JVM
   * @param facts are asked for only if the ranks disagree
   */
  public static void sum(Communicator comm, long[] words, long hash, Supplier<List<String>> facts) {
    sum(comm, words, hash, facts, SAME_ARGUMENTS);
  }

  private static void sum(
      Communicator comm, long[] words, long hash, Supplier<List<String>> facts, String remedy) {
    // Unscrambled, hashes that step with the rank would average to the middle one's.
    long checksum = Hash.mix(hash);
    words[words.length - 1] = checksum;
    comm.allReduce(Span.of(words), Reduction.SUM);
    if (words[words.length - 1] != checksum * comm.size()) {
      String own = String.join(SEPARATOR, facts.get());
      String first = comm.broadcast(0, own, Codec.STRING);
      Optional<String> complaint =
          own.equals(first)
              ? Optional.empty()
              : Optional.of(difference(comm.rank(), own, first) + "; " + remedy);
      settle(comm, complaint, IllegalArgumentException::new);
    }
  }

  /** Returns, on every rank, the complaint of the lowest rank that has one. Collective. */
  public static Optional<String> firstComplaint(Communicator comm, Optional<String> complaint) {
    int lowest = comm.allReduce(complaint.isPresent() ? comm.rank() : comm.size(), Reduction.MIN);
    return lowest < comm.size()
        ? Optional.of(comm.broadcast(lowest, complaint.orElse(""), Codec.STRING))
        : Optional.empty();
  }

  /**
   * Throws the complaint of the lowest rank that has one on every rank, so that none goes on to
   * wait for one that has stopped. Collective.
   *
   * @param failure makes the exception from that rank's words
   */
  public static void settle(
      Communicator comm, Optional<String> complaint, Function<String, RuntimeException> failure) {
    Optional<String> first = firstComplaint(comm, complaint);
    if (first.isPresent()) {
      throw failure.apply(first.get());
    }
  }

  /** Returns what each rank works out alone, or throws one's bad input on all. Collective. */
  public static <T> T fromEach(Communicator comm, Supplier<T> work) {
    Optional<T> result = Optional.empty();
    Optional<String> complaint = Optional.empty();
    try {
      result = Optional.of(work.get());
    } catch (IllegalArgumentException e) {
      complaint = Optional.of(String.valueOf(e.getMessage()));
    }
    settle(comm, complaint, IllegalArgumentException::new);
    return result.orElseThrow();
  }

  private static String difference(int rank, String own, String first) {
    String[] expected = first.split(SEPARATOR, -1);
    String[] found = own.split(SEPARATOR, -1);
    int at = Arrays.mismatch(expected, found);
    return "ranks disagree: rank 0 has %s but rank %d has %s"
        .formatted(fact(expected, at), rank, fact(found, at));
  }

  private static String fact(String[] facts, int at) {
    return at < facts.length ? facts[at] : "no such thing";
  }
}
