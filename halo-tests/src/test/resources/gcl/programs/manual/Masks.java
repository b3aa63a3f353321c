final Path folder = Path.of(System.getProperty("tests.folder"));

void main() {
  World.run(
      comm -> {
        ocean(comm, folder.resolve("basin.nc"));
        Grid grid = Grid.of(12, 4).halo(1).open(comm);
        try (Particles dust = Particles.in(12, 4).like(grid.decomposition()).open(comm)) {
          rebalance(grid, dust, 1 + comm.rank());
        }
        sparse(comm, 6, (i, _, _) -> i != 2);
        planes(
            comm, IntStream.range(0, 19).map(q -> q % 3 - 1).toArray(), new int[19], new int[19]);
        couple(comm, comm.rank() > 0);
        save(comm, folder.resolve("dust.nc"), 3, 0.5);
      });
}

void ocean(Communicator comm, Path path) {
  try (Grid grid = Grid.of(360, 180, 33).open(comm)) {
    ByteField basin = grid.field("basin").bytes();
    basin.owned().forEach((i, j, k) -> basin.set(i, j, k, (byte) (i < 200 ? 1 : 0)));
    NetcdfWriter.to(path).constant(basin, Metadata.NONE).create().close();
  }
  // block 1 of masks.md
}

void rebalance(Grid grid, Particles dust, double secondsOfWork) {
  DoubleField u = grid.doubles("u");
  u.owned().forEach((i, j, _) -> u.set(i, j, i));
  // block 2 of masks.md
  assertThat(Global.sum(v)).isEqualTo(4 * 66);
  better.close();
}

void sparse(Communicator comm, int n, Mask.OfCell isFluid) {
  // block 3 of masks.md
}

double start(int i, int j, int k) {
  return i + j + k;
}

void planes(Communicator comm, int[] cx, int[] cy, int[] cz) {
  int[] minusCx = IntStream.of(cx).map(c -> -c).toArray();
  int[] minusCy = cy;
  int[] minusCz = cz;
  try (Grid grid = Grid.of(9, 3, 3).periodic(X).halo(1).open(comm)) {
    // block 2 of exchange.md
    pull.exchange();
    push.exchange();
  }
}

void couple(Communicator world, boolean isOcean) {
  try (Communicator own = world.split(isOcean ? 1 : 0, world.rank());
      Grid grid = Grid.of(8, 6).open(own)) {
    DoubleField sst = grid.doubles("sst");
    DoubleField surface = grid.doubles("surface");
    sst.owned().forEach((i, j, _) -> sst.set(i, j, isOcean ? i : 0));
    // block 6 of global.md
    assertThat(Global.sum(isOcean ? sst : surface)).isEqualTo(6 * 28);
    nest(own, isOcean ? sst : surface, Box.of(3, 2, 1));
  }
}

void work() {}

void nest(Communicator comm, DoubleField outer, Box window) {
  try (Grid grid = Grid.of(3, 2).open(comm)) {
    DoubleField inner = grid.doubles("inner");
    // block 7 of global.md
    assertThat(Global.sum(inner)).isEqualTo(6);
  }
}

void save(Communicator comm, Path path, int step, double time) {
  try (Grid grid = Grid.of(6, 4).open(comm);
      Particles dust = Particles.in(6, 4).open(comm)) {
    DoubleField wind = grid.doubles("wind");
    stop(comm, path, step, step, grid.doubles("h"), grid.doubles("u"), grid.doubles("v"));
    ParticleAttribute<long[]> id = dust.longs("id", 1);
    int added = dust.add(1);
    id.array()[added] = comm.rank();
    dust.migrate();
    Checkpoint.write(path, Metadata.NONE, Map.of("dust", dust), wind);
    try (Checkpoint saved = Checkpoint.open(comm, path);
        ParticleSnapshot first = dust.snapshot(id);
        NetcdfWriter out =
            NetcdfWriter.to(folder.resolve("tracks.nc"))
                .fields(first.field(dust.positions()))
                .create()) {
      // block 3 of checkpoints.md
      // block 3 of output.md
    }
    assertThat(comm.allReduce(dust.owned(), Reduction.SUM)).isEqualTo(comm.size());
  }
}

void stop(
    Communicator comm,
    Path path,
    int step,
    int steps,
    DoubleField h,
    DoubleField u,
    DoubleField v) {
  // block 2 of checkpoints.md
  assertThat(path).isNotEmptyFile();
}

void advance() {}
