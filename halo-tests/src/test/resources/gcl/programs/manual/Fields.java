final int ke = 3;

void main() {
  World.run(
      comm -> {
        // block 1 of grids.md
        try (Grid grid = Grid.of(13, 7, ke).halo(Halo.of(3, 3, 0)).ranks(0, 0, 1).open(comm)) {
          ownArray(grid, grid.owned().x0(), grid.owned().y0());
          fiveNumbers(grid);
          boundaries(grid);
          options(grid, grid.doubles("w"), grid.owned().x0(), grid.owned().y0());
        }
        try (Grid grid = Grid.of(7, 5).ranks(3, 1).open(comm)) {
          int ownTotal = grid.owned().size(X);
          int rowTotal;
          // block 2 of equivalents.md
          assertThat(rowTotal).isEqualTo(7);
        }
      });
}

void ownArray(Grid grid, int i, int j) {
  // block 5 of grids.md
  q[column + 2] = 5;
  assertThat(field.get(i, j, 2)).isEqualTo(5);
}

void options(Grid grid, DoubleField u, int i0, int j0) {
  // block 2 of grids.md
  assertThat(List.of(everywhere, horizontal, upwind))
      .map(halo -> halo.plus(X))
      .containsExactly(2, 3, 0);
  // block 3 of grids.md
  assertThat(surface.allocated().size(Z)).isEqualTo(1);
  // block 4 of grids.md
  assertThat(third).isEqualTo(9.81);
  u.set(i0, j0, 0, 5);
  // block 6 of grids.md
  assertThat(value).isEqualTo(5);
}

void fiveNumbers(Grid grid) {
  // block 1 of equivalents.md
  data[3 + 3 * ie] = 5;
  assertThat(t.get(grid.owned().x0(), grid.owned().y0(), 0)).isEqualTo(5);
}

void boundaries(Grid grid) {
  // block 1 of boundaries.md
  if (t.owned().contains(0, 0, 0)) {
    assertThat(t.get(-1, 0, 0)).isEqualTo(600);
  }
  // block 2 of boundaries.md
  inflow[0] = 4;
  HaloExchange.plan(dye).exchange();
  if (dye.owned().contains(0, 0, 0)) {
    assertThat(dye.get(-1, 0, 0)).isEqualTo(8);
  }
}
