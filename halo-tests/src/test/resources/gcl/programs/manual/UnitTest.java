// block 1 of test-your-solver.md

void main() {
  // block 2 of test-your-solver.md
  theResultDoesNotDependOnTheRanks();
  assertThatThrownBy(() -> World.run(2, comm -> Grid.of(8).open(comm)))
      .hasMessageContaining("never closed");
}
