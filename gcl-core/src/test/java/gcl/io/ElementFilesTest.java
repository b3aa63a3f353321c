package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.io.Jobs.refused;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.global.CellValue;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mask;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleSnapshot;
import gcl.particle.Particles;
import gcl.sparse.SparseGrid;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Meshes and particles in checkpoints, output, gathers and searches. */
class ElementFilesTest {
  /** They are in no order, and reach both ends of the longs. */
  private static final long[] IDS =
      LongStream.concat(
              LongStream.of(Long.MAX_VALUE, Long.MIN_VALUE, 0, -1), new Random(3).longs(33))
          .toArray();

  private static final long[] SORTED = LongStream.of(IDS).sorted().toArray();

  @TempDir Path folder;

  @Test
  void aMeshSavedOnFourRanksGoesOnAlikeOnThree() throws IOException {
    Path path = folder.resolve("mesh.nc");
    Map<Integer, double[]> ends = new ConcurrentHashMap<>();
    for (int ranks : List.of(4, 3)) {
      onRing(
          ranks,
          IDS,
          (mesh, u) -> {
            if (ranks == 4) {
              smooth(mesh, u);
              Checkpoint.write(path, Metadata.NONE, u);
            } else {
              try (Checkpoint saved = Checkpoint.open(mesh.communicator(), path)) {
                assertThat(saved.names()).containsExactly("u");
                saved.restore(u);
              }
            }
            smooth(mesh, u);
            ends.merge(ranks, Global.gather(1, u), (a, b) -> a.length > 0 ? a : b);
          });
    }
    assertThat(ends.get(3)).hasSize(2 * IDS.length).isEqualTo(ends.get(4));
    assertThat(Jobs.netcdf("ncdump", "-h", path.toString())).contains("gcl_checkpoint_version = 2");
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 5, 50})
  void theBytesOweNothingToThePartition(int ranks) {
    for (int count : List.of(1, ranks)) {
      onRing(
          count,
          IDS,
          (_, u) -> {
            Checkpoint.write(folder.resolve("state" + count), Metadata.NONE, u);
            try (NetcdfWriter out =
                NetcdfWriter.to(folder.resolve("out" + count)).fields(u).create()) {
              out.append(1);
            }
          });
    }
    assertThat(folder.resolve("state" + ranks)).hasSameBinaryContentAs(folder.resolve("state1"));
    assertThat(folder.resolve("out" + ranks)).hasSameBinaryContentAs(folder.resolve("out1"));
    assertThat(Jobs.netcdf("ncdump", folder.resolve("out1").toString()))
        .contains("double u(time, element, component)", "int64 element(element)")
        .containsIgnoringWhitespaces("element = %d, %d,".formatted(SORTED[0], SORTED[1]));
  }

  @Test
  void otherIdsAreRefusedAndChangeNothing() {
    Path state = folder.resolve("state.nc");
    Path out = folder.resolve("out.nc");
    onRing(
        2,
        IDS,
        (_, u) -> {
          Checkpoint.write(state, Metadata.NONE, u);
          NetcdfWriter.to(out).fields(u).create().close();
        });
    long[] others = IDS.clone();
    others[9]++;
    onRing(
        3,
        others,
        (mesh, u) -> {
          Communicator comm = mesh.communicator();
          double before = Global.sum(u);
          try (Checkpoint saved = Checkpoint.open(comm, state)) {
            refused(comm, () -> saved.restore(u), "for 37 ids", "are others");
          }
          refused(comm, () -> NetcdfWriter.to(out).fields(u).resume(), "constant element[");
          assertThat(Global.sum(u)).isEqualTo(before);
        });
  }

  @Test
  void aSparseGridsOutputHasItsCoordinatesAndItsCheckpointNoDenseField() {
    Path out = folder.resolve("pores.nc");
    Path state = folder.resolve("dense.nc");
    World.run(
        2,
        comm -> {
          try (SparseGrid pores =
              SparseGrid.open(comm, Grid.of(3, 2).halo(1), Mask.of((i, j, _) -> i != j))) {
            DoubleField u = pores.doubles("u");
            NetcdfWriter.to(out)
                .coordinate(X, x -> 10 * x, Metadata.NONE)
                .fields(u)
                .create()
                .close();
            NetcdfWriter.to(out)
                .coordinate(X, x -> 10 * x, Metadata.NONE)
                .fields(u)
                .resume()
                .close();
            Checkpoint.write(state, Metadata.NONE, pores.dense().doubles("u"));
            try (Checkpoint saved = Checkpoint.open(comm, state)) {
              refused(comm, () -> saved.restore(u), "SparseGrid.copy");
            }
          }
        });
    assertThat(Jobs.netcdf("ncdump", out.toString()))
        .contains("element:compress = \"y x\"", "x = 5, 15, 25 ;", "element = 1, 2, 3, 5 ;");
  }

  @Test
  void aMeshHasNoCoordinatesAndNoProductWithOtherIds() {
    onRing(
        1,
        IDS,
        (mesh, u) -> {
          Communicator comm = mesh.communicator();
          NetcdfSpec spec =
              NetcdfWriter.to(folder.resolve("u.nc"))
                  .coordinate(X, x -> x, Metadata.NONE)
                  .fields(u);
          refused(comm, spec::create, "no axis for coordinate()");
          try (Mesh same = Mesh.open(comm, IDS, new long[0]);
              Mesh reordered = Mesh.open(comm, SORTED, new long[0])) {
            assertThat(Global.dot(u, same.field("v").components(2).doubles())).isZero();
            DoubleField v = reordered.field("v").components(2).doubles();
            refused(comm, () -> Global.dot(u, v), "the same points");
          }
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 4})
  void gathersGoByIdAndTheLeastIdWinsATie(int ranks) {
    onRing(
        ranks,
        IDS,
        (mesh, u) -> {
          double[] places =
              IntStream.range(0, 2 * IDS.length).map(n -> n / 14).asDoubleStream().toArray();
          Global.scatter(0, places, u);
          for (int n = 0; n < mesh.owned(); n++) {
            int group = Arrays.binarySearch(SORTED, mesh.id(n)) / 7;
            assertThat(u.get(n)).isEqualTo((float) group);
          }
          assertThat(Global.min(u)).isEqualTo(new CellValue(0, 0, 0, 0, 0, 0, Long.MIN_VALUE));
          assertThat(Global.of(u).component(1).max())
              .isEqualTo(new CellValue(5, 0, 0, 0, 1, 0, SORTED[35]));
          assertThat(Global.normMax(u)).isEqualTo(5);
        });
  }

  @Test
  void particlesSavedOnFourRanksGoOnAlikeOnThreeAndKeepTheirOrderOnFour() throws IOException {
    Path path = folder.resolve("dust.nc");
    Map<Integer, long[]> orders = new ConcurrentHashMap<>();
    List<Integer> runs = List.of(4, 3, 4);
    for (int run = 0; run < runs.size(); run++) {
      boolean isFirst = run == 0;
      Path out = folder.resolve("end" + run);
      onDust(
          runs.get(run),
          (dust, id) -> {
            Communicator comm = dust.communicator();
            ParticleAttribute<short[]> age = dust.shorts("age", 1);
            scatter(dust, id, isFirst ? 41 : 2);
            if (isFirst) {
              drift(dust, id, age);
              Checkpoint.write(path, Metadata.NONE, Map.of("dust", dust));
              orders.put(comm.rank(), Arrays.copyOf(id.array(), dust.owned()));
            } else {
              try (Checkpoint saved = Checkpoint.open(comm, path)) {
                saved.restore("dust", dust);
              }
            }
            if (comm.size() == 4) {
              assertThat(Arrays.copyOf(id.array(), dust.owned()))
                  .isEqualTo(orders.get(comm.rank()));
            }
            drift(dust, id, age);
            try (ParticleSnapshot now = dust.snapshot(id)) {
              NetcdfWriter.to(out)
                  .constant(now.field(dust.positions()), Metadata.NONE)
                  .constant(now.field(age), Metadata.NONE)
                  .create()
                  .close();
            }
          });
      assertThat(out).hasSameBinaryContentAs(folder.resolve("end0"));
    }
  }

  @Test
  void particlesThatDoNotFitStayAsTheyAre() {
    Path path = folder.resolve("dust.nc");
    onDust(
        2,
        (dust, id) -> {
          Communicator comm = dust.communicator();
          try (Particles none = Particles.in(1).open(comm);
              Particles narrow = Particles.in(0.5, 2).open(comm)) {
            scatter(dust, id, 9);
            Checkpoint.write(path, Metadata.NONE, Map.of("dust", dust, "none", none));
            narrow.add(1);
            none.add(3);
            dust.floats("charge", 1);
            try (Checkpoint saved = Checkpoint.open(comm, path)) {
              refused(comm, () -> saved.restore("sand", dust), "no particles named \"sand\"");
              refused(comm, () -> saved.restore("dust", dust), "dust_charge");
              refused(comm, () -> saved.restore("dust", narrow), "outside the box");
              saved.restore("none", none);
            }
            assertThat(List.of(dust.globalCount(), narrow.globalCount(), none.globalCount()))
                .containsExactly(9L, 2L, 0L);
          }
        });
  }

  /** Each element needs the next in the array. Ranks own runs of it, and some none. */
  private static void onRing(int ranks, long[] ids, BiConsumer<Mesh, DoubleField> body) {
    World.run(
        ranks,
        comm -> {
          int begin = comm.rank() * comm.rank() * ids.length / ranks / ranks;
          int end = (comm.rank() + 1) * (comm.rank() + 1) * ids.length / ranks / ranks;
          try (Mesh mesh =
              Mesh.open(
                  comm, Arrays.copyOfRange(ids, begin, end), new long[] {ids[end % ids.length]})) {
            DoubleField u = mesh.field("u").components(2).doubles();
            for (int n = 0; n < mesh.owned(); n++) {
              u.set(n, 0, 0, n + begin < 9 ? 0 : 1, 1.0 / (1 + n + begin));
            }
            body.accept(mesh, u);
          }
        });
  }

  private static void smooth(Mesh mesh, DoubleField u) {
    HaloExchange.plan(u).exchange();
    for (int n = 0; n < mesh.owned(); n++) {
      u.set(n, u.get(n) / 3 + u.get(n + 1, 0, 0, 1));
    }
  }

  private static void onDust(int ranks, BiConsumer<Particles, ParticleAttribute<long[]>> body) {
    World.run(
        ranks,
        comm -> {
          try (Particles dust = Particles.in(3, 2).periodic(X, Y).open(comm)) {
            body.accept(dust, dust.longs("id", 1));
          }
        });
  }

  private static void scatter(Particles dust, ParticleAttribute<long[]> id, int count) {
    Communicator comm = dust.communicator();
    for (int n = comm.rank(); n < count; n += comm.size()) {
      int at = dust.add(1);
      id.array()[at] = 1000 - 7L * n;
      dust.positions().array()[2 * at] = 0.37 * n;
    }
    dust.migrate();
  }

  private static void drift(
      Particles dust, ParticleAttribute<long[]> id, ParticleAttribute<short[]> age) {
    for (int n = 0; n < dust.owned(); n++) {
      dust.positions().array()[2 * n + 1] += (double) id.array()[n] / 17;
      age.array()[n] -= (short) id.array()[n];
    }
    dust.migrate();
  }
}
