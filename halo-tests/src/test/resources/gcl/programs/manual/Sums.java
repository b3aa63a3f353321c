final int nx = 7;
final int ny = 5;
final int nz = 4;

void main() {
  World.run(
      comm -> {
        try (Grid grid = Grid.of(nx, ny, nz).open(comm)) {
          DoubleField u = grid.doubles("u");
          u.owned().forEach((i, j, k) -> u.set(i, j, k, i));
          reduce(u, u, u, grid.field("velocity").components(3).doubles(), Box.of(1, ny, nz));
          // block 4 of global.md
          assertThat(all).hasSize(comm.rank() == 0 ? nx * ny * nz : 0);
        }
        try (Grid grid = Grid.of(nx, ny, nz).ranks(1, 1, 0).open(comm)) {
          DoubleField thickness = grid.doubles("thickness");
          thickness.owned().forEach((i, j, k) -> thickness.set(i, j, k, 2));
          // block 3 of global.md
          assertThat(Global.min(depth).value()).isEqualTo(2 * nz);
        }
        ownTerms(comm, new ExactSum(), new double[] {3, 4}, 2);
        // block 5 of global.md
      });
}

void reduce(DoubleField rho, DoubleField r, DoubleField t, DoubleField velocity, Box inlet) {
  // block 1 of global.md
  assertThat(mass).isEqualTo(21 * ny * nz);
  assertThat(residual).isEqualTo(Math.sqrt(91 * ny * nz));
  assertThat(hottest.i()).isEqualTo(nx - 1);
}

void ownTerms(Communicator comm, ExactSum energy, double[] v, int count) {
  // block 2 of global.md
  assertThat(total).isEqualTo(25 * comm.size());
}
