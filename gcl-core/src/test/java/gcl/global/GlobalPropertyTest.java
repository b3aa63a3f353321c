package gcl.global;

import gcl.World;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("long")
class GlobalPropertyTest {
  private static final int CASES = Boolean.getBoolean("tests.full") ? 300 : 60;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 6})
  void reductionsEqualBigDecimals(int ranks) {
    World.run(ranks, comm -> seeds(ranks).forEach(seed -> GlobalCases.reduce(comm, seed)));
  }

  @ParameterizedTest
  @CsvSource({"1, auto", "2, ring", "3, buffers", "4, messages", "6, auto"})
  void redistributionsMoveEveryPointAndNothingElse(int ranks, String route) {
    System.setProperty("gcl.route", route);
    try {
      World.run(ranks, comm -> seeds(ranks).forEach(seed -> GlobalCases.redistribute(comm, seed)));
      World.run(ranks, GlobalCases::transpose);
    } finally {
      System.clearProperty("gcl.route");
    }
  }

  private static LongStream seeds(int ranks) {
    return LongStream.range(1000L * ranks, 1000L * ranks + CASES);
  }
}
