void main() {
  World.run(
      comm -> {
        try (Grid grid = Grid.of(13, 7, 5).periodic(X).halo(1).ranks(0, 0, 1).open(comm)) {
          smooth(grid);
          cool(grid);
          limit(grid);
          reduce(grid);
          repeat(grid);
        }
        // block 4 of stencils.md
      });
}

void smooth(Grid grid) {
  // block 1 of stencils.md
  u.owned().forEach((i, j, k) -> u.set(i, j, k, i == 0 ? 4 : 0));
  smooth.run();
  expect(next, (i, j, k) -> i == 0 ? 2 : i == 1 || i == 12 ? 1 : 0);
}

void cool(Grid grid) {
  // block 2 of stencils.md
  t.owned().forEach((i, j, k) -> t.set(i, j, k, i));
  Arrays.setAll(weight, k -> k);
  cool.run();
  expect(t, (i, j, k) -> i * (1 - 0.05 * k));
}

void limit(Grid grid) {
  // block 3 of stencils.md
  assertThat(above).isEqualTo(grid.decomposition().domain().with(Z, 1, 5));
}

void reduce(Grid grid) {
  // block 5 of stencils.md
  h.owned().forEach((i, j, k) -> h.set(i, j, k, i));
  wet.owned().forEach((i, j, k) -> wet.set(i, j, k, (byte) (i == 3 ? 1 : 0)));
  assertThat(volume.run()).isEqualTo(3 * 7 * 5);
  assertThat(steepest.run()).isEqualTo(12);
}

void repeat(Grid grid) {
  // block 6 of stencils.md
  a.owned().forEach((i, j, k) -> a.set(i, j, k, i == 0 ? 4 : 0));
  step.repeat(2);
  expect(a, (i, j, k) -> i == 0 ? 2 : i == 2 || i == 11 ? 1 : 0);
}

void expect(DoubleField field, Stencil.Expression value) {
  field.owned().forEach((i, j, k) -> assertThat(field.get(i, j, k)).isEqualTo(value.at(i, j, k)));
}
