package gcl.programs.bench.collectives;

import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** What the C peer takes, in microseconds. */
record PeerTimes(double roundTrip, double allReduce) {
  /** Reads two numbers above 0 with a comma between, as the peer prints them. */
  static Optional<PeerTimes> parse(String text) {
    String number = "[0-9]{1,9}(\\.[0-9]+)?";
    if (!text.strip().matches(number + "," + number)) {
      return Optional.empty();
    }
    String[] parts = text.split(",", -1);
    return Optional.of(new PeerTimes(Double.parseDouble(parts[0]), Double.parseDouble(parts[1])))
        .filter(times -> times.roundTrip > 0 && times.allReduce > 0);
  }

  Optional<Double> of(String operation) {
    return Optional.ofNullable(
        Map.of(Operation.ROUND_TRIP, roundTrip, Operation.ALL_REDUCE, allReduce).get(operation));
  }

  @Override
  public String toString() {
    return String.format(Locale.ROOT, "%.4f,%.4f", roundTrip, allReduce);
  }
}
