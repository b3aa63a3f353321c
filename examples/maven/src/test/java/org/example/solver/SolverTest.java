package org.example.solver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import gcl.World;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SolverTest {
  /** The ranks are threads, and the result is rank 0's. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void theRampArrivesUnchanged(int ranks) {
    double error = World.call(ranks, Solver::solve);

    assertEquals(0, error);
  }
}
