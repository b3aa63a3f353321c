final int n = 6;
final double cutoff = 1;
final double skin = 0.2;

void main() {
  World.run(this::solver);
  World.run(1, this::fields);
  World.run(1, this::kernel);
  World.run(
      comm -> {
        try (Device gpu = Device.open(comm);
            Particles atoms = Particles.in(9, 4, 3).periodic(X, Y, Z).open(comm)) {
          atoms.add(2);
          atoms.migrate();
          // block 2 of particles.md
          assertThat(comm.allReduce(atoms.owned(), Reduction.SUM)).isEqualTo(2 * comm.size());
        }
      });
}

void solver(Communicator comm) {
  // block 1 of gpu.md
}

void fields(Communicator comm) {
  try (Grid host = Grid.of(n, n, n).halo(1).open(comm)) {
    DoubleField initial = host.doubles("initial");
    DoubleField result = host.doubles("result");
    initial.set(0, 1, 2, 5);
    // block 1 of devices.md
    assertThat(result.get(n, 1, 2)).isEqualTo(5);
  }
}

void kernel(Communicator comm) {
  try (Device gpu = Device.open(comm);
      Grid grid = Grid.of(7, 5, 3).halo(1).open(comm)) {
    DoubleField ones = grid.doubles("ones");
    ones.allocated().forEach((i, j, k) -> ones.set(i, j, k, 1));
    DeviceField u = grid.field("u").on(gpu, ScalarType.DOUBLE);
    u.upload(ones);
    // block 2 of devices.md
    assertThat(Global.sum(u)).isEqualTo(7 * 5 * 3 / 2.0);
  }
}
