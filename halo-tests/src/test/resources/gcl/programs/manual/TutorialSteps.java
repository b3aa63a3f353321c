final int steps = 500;

void main() throws IOException {
  try {
    World.run(this::solve);
    assertThat(Path.of("plate.nc")).isNotEmptyFile();
  } finally {
    Files.deleteIfExists(Path.of("plate.nc"));
  }
}

void solve(Communicator comm) {
  try (Grid grid = Grid.of(120, 80).periodic(X).halo(1).open(comm)) {
    DoubleField u = start(grid, "u");
    DoubleField next = start(grid, "next");
    HaloExchange halo = HaloExchange.plan(Ghosts.FACES, u);
    for (int step = 0; step < steps; step++) {
      // block 1 of tutorial.md
      u.swap(next);
    }
    // block 2 of tutorial.md
    double hottest = Global.max(u).value();
    if (comm.rank() == 0) {
      IO.println("hottest cell: " + hottest);
    }
  }
}

DoubleField start(Grid grid, String name) {
  DoubleField u = grid.field(name).boundary(Y, Boundary.fixed(0)).doubles();
  u.owned().forEach((i, j, _) -> u.set(i, j, i < 30 && j < 20 ? 100 : 0));
  return u;
}

void relax(DoubleField u, DoubleField next, Box box) {
  box.forEach(
      (i, j, _) -> {
        double row = u.get(i, j) + u.get(i - 1, j) + u.get(i + 1, j);
        next.set(i, j, 0.2 * (row + u.get(i, j - 1) + u.get(i, j + 1)));
      });
}
