package org.example.solver;

import static org.junit.jupiter.api.Assertions.assertEquals;

import gcl.World;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SolverTest {
  /** The ranks are threads, and an assertion that fails on any of them fails the test. */
  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4})
  void theRampArrivesUnchanged(int ranks) {
    World.run(ranks, comm -> assertEquals(0, Solver.solve(comm)));
  }
}
