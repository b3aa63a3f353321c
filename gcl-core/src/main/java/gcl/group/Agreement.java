package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import java.util.List;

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
    String own = String.join(SEPARATOR, facts);
    String first = comm.broadcast(0, own, Codec.STRING);
    int dissenter = comm.allReduce(own.equals(first) ? comm.size() : comm.rank(), Reduction.MIN);
    if (dissenter == comm.size()) {
      return;
    }
    List<String> expected = List.of(first.split(SEPARATOR, -1));
    List<String> found = List.of(comm.broadcast(dissenter, own, Codec.STRING).split(SEPARATOR, -1));
    int at = 0;
    while (fact(expected, at).equals(fact(found, at))) {
      at++;
    }
    throw new IllegalArgumentException(
        "ranks disagree: rank 0 has %s but rank %d has %s; give all ranks the same arguments"
            .formatted(fact(expected, at), dissenter, fact(found, at)));
  }

  private static String fact(List<String> facts, int at) {
    return at < facts.size() ? facts.get(at) : "no such thing";
  }
}
