package gcl.programs.commtest;

import gcl.programs.Place;
import java.util.List;
import java.util.OptionalDouble;

/**
 * All that a run showed.
 *
 * @param hosts by rank
 * @param findings by rank
 * @param timings in the order of the setup's schemes
 */
record CommTestResults(
    CommTestSetup setup,
    Place place,
    List<String> hosts,
    List<WrongCells> findings,
    List<Timing> timings) {

  boolean validated() {
    return findings.stream().allMatch(WrongCells::validated);
  }

  long wrongCells() {
    return findings.stream().mapToLong(WrongCells::count).sum();
  }

  /** Returns how many times as fast as the reference the library is, if both ran. */
  OptionalDouble speedUp() {
    return timings.size() == 2
        ? OptionalDouble.of(timings.getLast().stepSeconds() / timings.getFirst().stepSeconds())
        : OptionalDouble.empty();
  }
}
