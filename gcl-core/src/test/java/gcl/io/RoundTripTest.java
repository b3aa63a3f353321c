package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.grid.GridSpec;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Any field, written on some ranks in some layout, comes back on others in another. */
@Tag("long")
class RoundTripTest {
  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, Jobs.FULL ? 300 : 60);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void smallFields(int seed) throws IOException {
    var random = new Random(seed * 7919L);
    int[] cells = random.ints(1 + random.nextInt(3), 1, 9).toArray();
    List<Axis> all = List.of(Axis.values()).subList(0, cells.length);
    List<Axis> some = some(all, random, 0.8);
    List<Axis> axes = some.isEmpty() ? all : some;
    var type = List.of(ScalarType.values()).get(seed % ScalarType.values().length);
    int components = 1 + random.nextInt(2) * random.nextInt(4);
    trip(
        new Kind(cells, some(all, random, 0.3), axes, some(axes, random, 0.3), components, type),
        random);
  }

  @Test
  void fieldsOfManyTiles() throws IOException {
    List<Axis> all = List.of(Axis.values());
    var random = new Random(5);
    for (int[] cells : new int[][] {{61, 47, 53}, {301, 229, 2}, {70_001, 2, 1}}) {
      trip(new Kind(cells, List.of(Y), all, List.of(X), 2, ScalarType.DOUBLE), random);
    }
  }

  @Test
  void cellsLargerThanABlockOfTheFile() throws IOException {
    List<Axis> axes = List.of(X, Y);
    trip(
        new Kind(new int[] {2, 2}, List.of(), axes, List.of(), 150_001, ScalarType.DOUBLE),
        new Random(6));
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11})
  void fieldsOfManyBlocks(int seed) throws IOException {
    var random = new Random(seed * 7919L);
    var type = List.of(ScalarType.values()).get(seed % ScalarType.values().length);
    int components = 1 + random.nextInt(3);
    int nx = 1 << random.nextInt(11);
    int ny = 1 + random.nextInt(400);
    int[] cells = {nx, ny, 1 + (12 << 20) / (nx * ny * components * type.bytes())};
    List<Axis> all = List.of(Axis.values());
    trip(new Kind(cells, all, all, List.of(), components, type), random);
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Kind(
      int[] cells,
      List<Axis> periodic,
      List<Axis> axes,
      List<Axis> staggered,
      int components,
      ScalarType type) {
    Box domain() {
      Box domain = Box.of(1, 1, 1);
      for (Axis axis : axes) {
        int last = staggered.contains(axis) && !periodic.contains(axis) ? 1 : 0;
        domain = domain.with(axis, 0, cells[axis.index()] + last);
      }
      return domain;
    }
  }

  private void trip(Kind kind, Random random) throws IOException {
    for (String run : List.of("a", "b")) {
      on(
          kind,
          random,
          field -> {
            Values.fill(1, field);
            Checkpoint.write(folder.resolve(run + ".ck"), Metadata.of("step", 1), field);
            try (var out =
                NetcdfWriter.to(folder.resolve(run + ".nc"))
                    .fields(field)
                    .storedAs(field.type(), field)
                    .create()) {
              out.append(0);
              Values.fill(2, field);
              out.append(1);
            }
          });
    }
    assertThat(Files.mismatch(folder.resolve("a.ck"), folder.resolve("b.ck"))).isEqualTo(-1);
    assertThat(Files.mismatch(folder.resolve("a.nc"), folder.resolve("b.nc"))).isEqualTo(-1);
    int size = kind.type.bytes();
    byte[] first = Values.stored(kind.domain(), kind.components, size, 1);
    int begin = requireEnd(folder.resolve("a.ck"), first);
    requireEnd(folder.resolve("a.nc"), Values.stored(kind.domain(), kind.components, size, 2));
    var crc = new CRC32C();
    crc.update(first);
    // The header ends with the checksum, then the variable's type, size and position.
    assertThat(ByteBuffer.wrap(Files.readAllBytes(folder.resolve("a.ck"))).getInt(begin - 24))
        .isEqualTo((int) crc.getValue());
    on(kind, random, this::readBack);
  }

  private void readBack(GridField field) {
    var comm = field.grid().communicator();
    try (var saved = Checkpoint.open(comm, folder.resolve("a.ck"));
        var in = NetcdfReader.open(comm, folder.resolve("a.nc"))) {
      Values.poison(field);
      saved.restore(field);
      Values.check(1, field);
      in.variable("q").at("time", 1).readInto(field);
      Values.check(2, field);
    }
  }

  /** Checks the last values of a file, and returns where they begin. */
  private static int requireEnd(Path file, byte[] values) throws IOException {
    byte[] all = Files.readAllBytes(file);
    int begin = all.length - ((values.length + 3) & ~3);
    assertThat(Arrays.mismatch(all, begin, begin + values.length, values, 0, values.length))
        .isEqualTo(-1);
    return begin;
  }

  /** Runs on a random decomposition, with empty ranks, and a random layout on each rank. */
  private static void on(Kind kind, Random random, Consumer<GridField> body) {
    int[] n = kind.cells;
    GridSpec spec =
        n.length == 1
            ? Grid.of(n[0])
            : n.length == 2 ? Grid.of(n[0], n[1]) : Grid.of(n[0], n[1], n[2]);
    int ranks = 1;
    for (int a = 0; a < n.length; a++) {
      int[] cuts = random.ints(random.nextInt(ranks > 2 ? 2 : 4), 0, n[a] + 1).sorted().toArray();
      int[] sizes = Arrays.copyOf(cuts, cuts.length + 1);
      sizes[cuts.length] = n[a];
      for (int part = 0; part < cuts.length; part++) {
        sizes[part + 1] -= cuts[part];
      }
      spec = spec.split(List.of(Axis.values()).get(a), sizes);
      ranks *= sizes.length;
    }
    long seed = random.nextLong();
    Jobs.onGrid(
        ranks,
        spec.periodic(kind.periodic.toArray(Axis[]::new)),
        grid ->
            body.accept(field(kind, grid, new Random(seed * (grid.communicator().rank() + 1)))));
  }

  private static GridField field(Kind kind, Grid grid, Random random) {
    var order = new ArrayList<>(kind.axes);
    Collections.shuffle(order, random);
    FieldSpec spec =
        grid.field("q")
            .axes(order.toArray(Axis[]::new))
            .staggered(kind.staggered.toArray(Axis[]::new))
            .components(kind.components)
            .halo(random.nextInt(2))
            .padding(Halo.NONE.with(X, random.nextInt(2), random.nextInt(3)));
    if (random.nextBoolean()) {
      spec = spec.in(new byte[(int) spec.layout().length() * kind.type.bytes()]);
    }
    return spec.of(kind.type);
  }

  private static List<Axis> some(List<Axis> axes, Random random, double chance) {
    return axes.stream().filter(_ -> random.nextDouble() < chance).toList();
  }
}
