final Path folder = Path.of(System.getProperty("tests.folder"));
final double dx = 100;
final double time = 2.5;

void main() {
  World.run(
      comm -> {
        try (Grid grid = Grid.of(7, 5).open(comm)) {
          DoubleField h = grid.doubles("h");
          DoubleField u = grid.field("u").staggered(X).doubles();
          DoubleField v = grid.field("v").staggered(Y).doubles();
          h.owned().forEach((i, j, _) -> h.set(i, j, 1));
          output(folder.resolve("output.nc"), h, u, v);
          assertThat(restart(comm, folder.resolve("saved.nc"), 12, h, u, v)).isEqualTo(12);
          assertThat(restart(comm, folder.resolve("saved.nc"), 0, h, u, v)).isEqualTo(12);
          input(comm, folder.resolve("input.nc"), h, grid.doubles("depth"), grid.doubles("t"));
        }
      });
}

void output(Path path, DoubleField h, DoubleField u, DoubleField v) {
  // block 1 of files.md
  assertThat(path).isNotEmptyFile();
}

int restart(Communicator comm, Path path, int step, DoubleField h, DoubleField u, DoubleField v) {
  // block 2 of files.md
  return step;
}

void input(
    Communicator comm, Path path, DoubleField ones, DoubleField depth, DoubleField temperature) {
  Metadata units = Metadata.of("units", "1");
  DoubleField lat = ones.grid().field("lat").axes(Y).doubles();
  NetcdfSpec file = NetcdfWriter.to(path).field("sst", ones, units);
  try (NetcdfWriter out = file.constant("depth", ones, units).constant(lat, units).create()) {
    IntStream.range(0, 4).forEach(out::append);
  }
  // block 3 of files.md
  assertThat(Global.dot(depth, temperature)).isEqualTo(35);
}
