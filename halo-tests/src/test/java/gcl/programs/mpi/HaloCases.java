package gcl.programs.mpi;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import gcl.PortableCases.Case;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.FieldSpec;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.internal.os.IdleStrategy;
import gcl.internal.os.SharedSlab;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Orders of calls that have hung or confused other halo libraries, on two ranks. */
final class HaloCases {
  static final List<Case> QUICK =
      List.of(
          new Case("one rank exchanges alone first", HaloCases::aloneFirst),
          new Case("exchanges end in opposite orders", HaloCases::oppositeOrders),
          new Case("plans come and go", HaloCases::manyPlans),
          new Case("fields come and go on the straight route", HaloCases::manyFields),
          new Case(
              "swapped fields are copied straight, with no allocation", HaloCases::swappedFields),
          new Case("a neighbour's closed fields are unmapped", HaloCases::manySlabs),
          new Case("a mesh is copied straight", HaloCases::straightMesh),
          new Case("ranks plan different widths", HaloCases::differentWidths),
          new Case("a collection falls between begin and end", HaloCases::collection));
  static final Case HUGE = new Case("a face passes 2 GiB", HaloCases::hugeFace);

  /** Faces of these many cells are too long for MPI to send unasked. */
  private static final int NX = 7;

  private static final int NY = 5;
  private static final int NZ = 301;

  private HaloCases() {}

  private static void aloneFirst(Communicator comm) {
    if (comm.rank() == 0) {
      try (Communicator self = comm.self()) {
        exchangeOnce(self);
      }
    }
    exchangeOnce(comm);
  }

  static void exchangeOnce(Communicator comm) {
    try (Grid grid = open(comm)) {
      DoubleField u = filled(grid, "u", 1);
      HaloExchange.plan(u).exchange();
      verify(u, 1);
    }
  }

  private static void oppositeOrders(Communicator comm) {
    onBothRoutes(
        comm,
        pin -> {
          try (Grid grid = open(comm)) {
            DoubleField u = filled(grid, "u", 1);
            DoubleField v = filled(grid, "v", -1);
            HaloExchange a = HaloExchange.plan(u);
            HaloExchange b = HaloExchange.plan(v);
            pin.accept(a);
            pin.accept(b);
            a.begin();
            b.begin();
            if (comm.rank() == 0) {
              a.end();
              b.end();
            }
            assertThat(comm.allReduce(1, Reduction.SUM)).isEqualTo(2);
            if (comm.rank() == 1) {
              b.end();
              a.end();
            }
            verify(u, 1);
            verify(v, -1);
          }
        });
  }

  /** The full suite plans more exchanges than there are tags. */
  private static void manyPlans(Communicator comm) {
    int plans = Boolean.getBoolean("tests.full") ? 40_000 : 200;
    try (Grid grid = open(comm)) {
      DoubleField u = filled(grid, "u", 1);
      int files = openFiles();
      long shared = residentKib("RssShmem");
      long own = 0;
      for (int n = 0; n < plans; n++) {
        try (HaloExchange halo = HaloExchange.plan(u)) {
          halo.exchange();
        }
        if (n == plans / 2) {
          own = residentKib("RssAnon");
        }
      }
      verify(u, 1);
      assertThat(openFiles()).isLessThan(files + 20);
      assertThat(residentKib("RssShmem")).isLessThan(shared + (8 << 10));
      assertThat(residentKib("RssAnon")).isLessThan(own + (128 << 10));
    }
  }

  /** They fill several slabs, and each rank pads them differently. */
  private static void manyFields(Communicator comm) {
    try (Grid grid = open(comm)) {
      FieldSpec spec =
          grid.field("u").padding(new Halo(comm.rank(), 2, 0, 300 + comm.rank(), 0, 0));
      HaloExchange halo = straight(HaloExchange.plan(spec.doubles()));
      int files = openFiles();
      long shared = residentKib("RssShmem");
      for (int n = 1; n <= 50; n++) {
        try (DoubleField u = fill(spec.doubles(), n)) {
          halo.exchange(u);
          verify(u, n);
        }
      }
      comm.barrier();
      assertThat(openFiles()).isLessThan(files + 3);
      assertThat(residentKib("RssShmem")).isLessThan(shared + (24 << 10));
    }
  }

  /** Each has a slab to itself. The full suite makes more than a neighbour keeps mapped. */
  private static void manySlabs(Communicator comm) {
    try (Grid grid = open(comm)) {
      FieldSpec spec = grid.field("u").padding(new Halo(0, 0, 0, 2000, 0, 0));
      HaloExchange halo = straight(HaloExchange.plan(spec.doubles()));
      for (int n = 1; n <= (Boolean.getBoolean("tests.full") ? 100 : 3); n++) {
        try (DoubleField u = fill(spec.doubles(), n)) {
          halo.exchange(u);
          verify(u, n);
        }
      }
      System.gc();
      assertThat(IdleStrategy.within(Duration.ofMinutes(1), () -> mappedSlabs() < 70)).isTrue();
    }
  }

  private static long mappedSlabs() {
    try {
      return Files.readAllLines(Path.of("/proc/self/maps")).stream()
          .filter(line -> line.contains("gcl-fields"))
          .count();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void swappedFields(Communicator comm) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    try (Grid grid = open(comm)) {
      DoubleField u = filled(grid, "u", 1);
      DoubleField v = filled(grid, "v", -1);
      HaloExchange halo = straight(HaloExchange.plan(u));
      long least = Long.MAX_VALUE; // loading and compiling classes allocates now and then
      for (int batch = 0; batch < 20; batch++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        for (int step = 0; step < 10; step++) {
          halo.exchange();
          u.swap(v);
        }
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      verify(u, 1);
      verify(v, -1);
      assertThat(least).isZero();
    }
  }

  private static void straightMesh(Communicator comm) {
    int each = 9001;
    long first = (long) comm.rank() * each;
    long[] needed =
        LongStream.range(0, 700)
            .map(n -> (first + 2L * each - 1 - 7 * n) % (each * (long) comm.size()))
            .toArray();
    try (Mesh mesh = Mesh.open(comm, LongStream.range(first, first + each).toArray(), needed)) {
      DoubleField u = mesh.doubles("u");
      LongStream.range(first, first + each).forEach(id -> u.set(mesh.index(id), id + 0.5));
      straight(HaloExchange.plan(u)).exchange();
      LongStream.of(needed).forEach(id -> assertThat(u.get(mesh.index(id))).isEqualTo(id + 0.5));
    }
  }

  /** Pins the route, which on MPI can serve wherever Linux gives shared memory huge pages. */
  private static HaloExchange straight(HaloExchange halo) {
    halo.pin(Route.STRAIGHT);
    if (SharedSlab.serves(1 << 20) && !halo.describe().contains("shared memory is off")) {
      assertThat(halo.describe()).startsWith("straight").doesNotContain("messages");
    }
    return halo;
  }

  private static void differentWidths(Communicator comm) {
    try (Grid grid = open(comm)) {
      DoubleField u = filled(grid, "u", 1);
      assertThatThrownBy(() -> HaloExchange.plan(Ghosts.ALL.lines(1 + comm.rank()), u))
          .isInstanceOf(IllegalArgumentException.class)
          .hasMessageContainingAll("rank 0", "rank 1", "1", "2");
    }
  }

  private static void collection(Communicator comm) {
    onBothRoutes(
        comm,
        pin -> {
          try (Grid grid = open(comm)) {
            DoubleField u = filled(grid, "u", 1);
            HaloExchange halo = HaloExchange.plan(u, filled(grid, "dropped", 2));
            pin.accept(halo);
            halo.begin();
            System.gc();
            halo.end();
            verify(u, 1);
          }
        });
  }

  /** Only the pages that are written become real: a rank's ghosts, and a buffer each way. */
  private static void hugeFace(Communicator comm) {
    int nx = 1 << 15;
    int ny = (1 << 14) + 1;
    try (Grid grid =
        Grid.of(nx, ny, 2).halo(new Halo(0, 0, 0, 0, 0, 1)).ranks(1, 1, 2).open(comm)) {
      FloatField u = grid.floats("u");
      u.set(nx - 1, ny - 1, comm.rank(), 10 + comm.rank());
      HaloExchange.plan(u).exchange();
      assertThat(u.get(nx - 1, ny - 1, 1)).isEqualTo(11f);
    }
  }

  private static void onBothRoutes(Communicator comm, Consumer<Consumer<HaloExchange>> body) {
    body.accept(_ -> {});
    comm.barrier();
    body.accept(halo -> halo.pin(Route.MESSAGES));
  }

  static Grid open(Communicator comm) {
    return Grid.of(NX, NY, NZ)
        .periodic(X, Y)
        .halo(Halo.of(2, 2, 0))
        .ranks(comm.size(), 1, 1)
        .open(comm);
  }

  static DoubleField filled(Grid grid, String name, double scale) {
    return fill(grid.doubles(name), scale);
  }

  private static DoubleField fill(DoubleField field, double scale) {
    field.allocated().forEach((i, j, k) -> field.set(i, j, k, Double.NaN));
    field.owned().forEach((i, j, k) -> field.set(i, j, k, scale * value(i, j, k)));
    return field;
  }

  static void verify(DoubleField field, double scale) {
    field
        .allocated()
        .forEach(
            (i, j, k) -> {
              if (field.get(i, j, k) != scale * value(i, j, k)) {
                throw new AssertionError(
                    "cell %d, %d, %d holds %s".formatted(i, j, k, field.get(i, j, k)));
              }
            });
  }

  private static double value(int i, int j, int k) {
    return 1 + Math.floorMod(i, NX) + 10 * Math.floorMod(j, NY) + 100 * k;
  }

  private static int openFiles() {
    return new File("/proc/self/fd").list().length;
  }

  private static long residentKib(String kind) {
    try {
      return Files.readAllLines(Path.of("/proc/self/status")).stream()
          .filter(line -> line.startsWith(kind))
          .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
          .sum();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
