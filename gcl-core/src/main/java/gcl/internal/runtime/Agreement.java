package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Checks that all ranks mean the same thing, before a difference can hang them or mix up cells. */
public final class Agreement {
  private static final String SEPARATOR = "\0";

  private Agreement() {}

  /**
   * Throws on every rank, with both values, unless all state the same facts. Collective.
   *
   * @param facts each completes "rank 2 has ..."
   */
  public static void require(Communicator comm, List<String> facts) {
    require(comm, facts, "give all ranks the same arguments");
  }

  /** Does the same, and ends the complaint with this remedy. */
  public static void require(Communicator comm, List<String> facts, String remedy) {
    String own = String.join(SEPARATOR, facts);
    String first = comm.broadcast(0, own, Codec.STRING);
    Optional<String> dissent =
        own.equals(first)
            ? Optional.empty()
            : Optional.of(dissent(comm.rank(), own, first) + "; " + remedy);
    settle(comm, dissent, IllegalArgumentException::new);
  }

  /**
   * Throws the complaint of the lowest rank that has one on every rank, so that none goes on to
   * wait for one that has stopped. Collective.
   *
   * @param failure makes the exception from that rank's words
   */
  public static void settle(
      Communicator comm, Optional<String> complaint, Function<String, RuntimeException> failure) {
    int lowest = comm.allReduce(complaint.isPresent() ? comm.rank() : comm.size(), Reduction.MIN);
    if (lowest < comm.size()) {
      throw failure.apply(comm.broadcast(lowest, complaint.orElse(""), Codec.STRING));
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

  private static String dissent(int rank, String own, String first) {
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
