package gcl.programs.bench.collectives;

import gcl.programs.bench.Workshop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Builds {@code peer.c} and runs it. */
final class CPeer {
  private CPeer() {}

  /** Returns C's times, or says on standard error why there are none. */
  static Optional<PeerTimes> measure(int ranks, double seconds) {
    try (var workshop = new Workshop()) {
      Path program = workshop.build(workshop.unpack(CPeer.class, "peer.c"), List.of("-O2"));
      String output =
          workshop.launch(
              ranks, program, List.of(Integer.toString(ranks), Double.toString(seconds)));
      return Optional.of(
          output
              .lines()
              .flatMap(line -> PeerTimes.parse(line).stream())
              .findFirst()
              .orElseThrow(() -> new IOException("it printed no times: " + output)));
    } catch (IOException e) {
      System.err.println("gcl: the C peer is left out: " + e.getMessage());
      return Optional.empty();
    }
  }
}
