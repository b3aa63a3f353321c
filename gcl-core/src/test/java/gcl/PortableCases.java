package gcl;

import gcl.comm.RankProgram;
import java.util.List;
import java.util.stream.Stream;

/** Hard cases that hold on every transport. The tests of MPI in halo-tests run them too. */
public final class PortableCases {
  /** The ranks' side of one job. */
  public record Case(String name, RankProgram body) {
    @Override
    public String toString() {
      return name;
    }
  }

  public static final List<Case> ALL =
      Stream.of(ObviousCases.ALL, OpenExchangeCases.ALL, CaughtFailureCases.ALL)
          .flatMap(List::stream)
          .toList();

  private PortableCases() {}
}
