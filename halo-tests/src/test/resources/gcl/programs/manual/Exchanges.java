void main() {
  World.run(
      comm -> {
        try (Grid grid = Grid.of(13, 7, 5).periodic(X).halo(2).ranks(0, 1, 1).open(comm)) {
          DoubleField u = grid.doubles("u");
          FloatField v = grid.floats("v");
          FieldSpec flat = grid.field("surface").axes(X, Y);
          DoubleField surface = flat.doubles();
          GridField[] others = {grid.doubles("u2"), grid.floats("v2"), flat.doubles()};
          Box interior = grid.interior();
          int first = grid.owned().x0();
          u.owned().forEach((i, j, k) -> u.set(i, j, k, 1));
          // block 1 of exchange.md
          assertThat(u.get(first - 2, 0, 0)).isEqualTo(1);
          // block 1 of debugging.md
          DoubleField rho = grid.doubles("rho");
          // block 3 of exchange.md
          assertThat(rho.get(first, 0, 0)).isEqualTo(2);
        }
        mesh(comm, comm.rank() * 10L);
      });
}

void work(Box box) {}

void deposit(DoubleField rho) {
  rho.allocated().forEach((i, j, k) -> rho.set(i, j, k, rho.get(i, j, k) + 1));
}

void mesh(Communicator comm, long id) {
  long[] owned = {id, id + 1};
  long[] needed = {(id + 10) % (comm.size() * 10L)};
  double[] array = {0, 0, 0, 0, 0, 0, 1, 2, 3};
  // block 1 of meshes.md
  assertThat(array).startsWith(1, 2, 3, 0);
}
