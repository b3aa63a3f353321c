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
        region(comm, folder.resolve("globe.nc"));
        try (Grid grid = Grid.of(7, 5, 3).ranks(0, 0, 1).open(comm)) {
          means(grid, folder.resolve("means.nc"), 3, 1e9);
          scan(grid.doubles("density"), folder.resolve("scan.raw"));
        }
      });
}

void output(Path path, DoubleField h, DoubleField u, DoubleField v) {
  // block 1 of output.md
  assertThat(path).isNotEmptyFile();
}

void means(Grid grid, Path path, int day, double energy) {
  DoubleField wind = grid.field("wind").components(3).doubles();
  DoubleField soil = grid.field("soil").levels(4).doubles();
  soil.owned().forEach((i, j, k) -> soil.set(i, j, k, 275));
  // block 2 of output.md
  try (NetcdfReader in = NetcdfReader.open(grid.communicator(), path)) {
    assertThat(in.variable("soil").dimensions()).containsExactly("time", "depth", "lat", "lon");
  }
}

void scan(DoubleField density, Path path) throws IOException {
  byte[] bytes = new byte[512 + 2 * 7 * 5 * 3];
  Arrays.fill(bytes, (byte) -1);
  if (density.grid().communicator().rank() == 0) {
    Files.write(path, bytes);
  }
  // block 3 of input.md
  assertThat(Global.min(density).value()).isEqualTo(65_535);
}

int restart(Communicator comm, Path path, int step, DoubleField h, DoubleField u, DoubleField v) {
  double time = 2.5;
  // block 1 of checkpoints.md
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
  // block 1 of input.md
  assertThat(Global.dot(depth, temperature)).isEqualTo(35);
}

/** Each value of the global file is its longitude. */
void region(Communicator comm, Path path) {
  if (comm.rank() == 0) {
    String text =
        """
        netcdf globe {
        dimensions: time = 1 ; level = 1 ; lat = 5 ; lon = 18 ;
        variables: int time(time) ; time:units = "hours since 1995-07-14" ;
          int level(level) ; int lat(lat) ; int lon(lon) ; int t(time, level, lat, lon) ;
        data: time = 12 ; level = 500 ; lat = 90, 70, 50, 30, 10 ;
          lon = %1$s ; t = %1$s, %1$s, %1$s, %1$s, %1$s ;
        }
        """;
    List<String> longitudes = IntStream.range(0, 18).mapToObj(n -> 20 * n + "").toList();
    ncgen(text.formatted(String.join(", ", longitudes)), path);
  }
  comm.barrier();
  try (Grid grid = Grid.of(4, 3).halo(1).open(comm)) {
    DoubleField temperature = grid.doubles("t");
    // block 2 of input.md
    temperature
        .allocated()
        .forEach((i, j, _) -> assertThat(temperature.get(i, j)).isEqualTo((340 + 20 * i) % 360));
  }
}

void ncgen(String text, Path path) {
  try {
    Path source = Files.writeString(folder.resolve("globe.cdl"), text);
    var ncgen = new ProcessBuilder("ncgen", "-o", path.toString(), source.toString());
    assertThat(ncgen.start().waitFor()).isZero();
  } catch (IOException | InterruptedException e) {
    throw new AssertionError(e);
  }
}
