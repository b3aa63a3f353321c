package gcl;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.halo.Ghosts;
import gcl.halo.HaloExchange;
import gcl.window.Region;
import gcl.window.Window;
import java.nio.file.Path;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is beyond a limit is refused, and what users bring is not, in a heap of 64 MiB. */
@Tag("long")
class LimitsTest {
  private static final int HUGE = Integer.MAX_VALUE;
  private static final int LONGEST_AXIS = 1 << 30;
  private static final String DONE = "all limits hold";

  @Test
  void limitsHoldInASmallHeap() {
    Processes.Exit outcome =
        Processes.run(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-Xmx64m",
            "-XX:+UseSerialGC",
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            LimitsTest.class.getName());
    assertThat(outcome.out()).as("%s", outcome).contains(DONE);
  }

  public static void main(String[] args) {
    refuseGeometry();
    World.run(2, LimitsTest::refuseFields);
    World.run(2, LimitsTest::refuseMessages);
    World.run(2, LimitsTest::acceptWhatUsersBring);
    System.out.println(DONE);
  }

  private static void refuseGeometry() {
    refused(() -> World.run(16_385, _ -> {}), "1 to 16384 ranks");
    refused(() -> Grid.of(LONGEST_AXIS + 1), "give 1 to 1073741824");
    refused(() -> Grid.of(8).split(X, HUGE, HUGE, 10), "4294967304 cells");
    refused(() -> Grid.of(8).halo((1 << 24) + 1), "16777216");
    refused(() -> Grid.of(8, 8, 8).decompose((1 << 24) + 1), "16777216");
    refused(() -> Grid.of(8, 8, 8).decompose(HUGE), "16777216");
    refused(() -> Grid.of(8, 8, 8).ranks(1 << 16, 1 << 16, 0).decompose(4), "65536");
    refused(() -> new Box(-HUGE, HUGE, 0, 1, 0, 1), "box");
    assertThrows(ArithmeticException.class, () -> Box.of(HUGE, 1, 1).shift(X, 1));
    assertThrows(ArithmeticException.class, () -> Box.of(HUGE, 1, 1).grow(Halo.of(1)));
    assertThrows(ArithmeticException.class, Box.of(HUGE, HUGE, HUGE)::cells);
  }

  private static void refuseFields(Communicator comm) {
    GridSpec widest = Grid.of(LONGEST_AXIS, LONGEST_AXIS, LONGEST_AXIS);
    refused(comm, widest, grid -> grid.doubles("u"), "too large");
    refused(comm, Grid.of(1 << 16, 1 << 16, 1 << 16), grid -> grid.doubles("u"), "is free");
    refused(comm, Grid.of(1 << 20), grid -> grid.field("u").components(HUGE).doubles(), "is free");
    // Each rank's 2^32 cells would pass for none in an int.
    GridSpec wraps = Grid.of(1 << 17, 1 << 16);
    refused(comm, wraps, grid -> grid.field("u").in(new double[8]).doubles(), "4294967296");
    GridSpec line = Grid.of(2).periodic(X).halo(1 << 24);
    refused(comm, line, grid -> HaloExchange.plan(grid.field("u").bytes()), "pieces");
    GridSpec cube = Grid.of(2, 1, 1).periodic(X, Y, Z).halo(60);
    Ghosts upper = Ghosts.ALL.levels(Z, 0, 60);
    refused(comm, cube, grid -> HaloExchange.plan(upper, grid.field("u").bytes()), "pieces");
  }

  private static void refuseMessages(Communicator comm) {
    Span one = Span.of(new int[1]);
    refused(() -> comm.send(0, 32_768, one), "0 to 32767");
    refused(() -> comm.allGather(one, one, new int[] {HUGE, HUGE}), "allGather");
    refused(() -> Window.allocate(comm, Long.MAX_VALUE), "use a size from 0");
    refused(() -> Window.allocate(comm, 1L << 46), "than a host has free");
    refused(() -> Region.of(0, 1L << 40).repeated(1L << 40, 1L << 40), "region");
    try (Window window = Window.allocate(comm, 64)) {
      refused(() -> window.put(one, 0, Long.MAX_VALUE - 1), "put");
    }
    assertThat(comm.allGather("still usable", Codec.STRING)).hasSize(2);
  }

  private static void acceptWhatUsersBring(Communicator comm) {
    assertThat(Grid.of(100_000, 100_000, 10_000).decompose(1_000_000).owned(999_999).cells())
        .isBetween(99_000_000L, 101_000_000L);
    try (Grid grid = Grid.of(12, 7).periodic(X, Y).halo(2).open(comm)) {
      DoubleField[] tracers =
          IntStream.range(0, 2000).mapToObj(n -> grid.doubles("q" + n)).toArray(DoubleField[]::new);
      DoubleField last = tracers[tracers.length - 1];
      last.owned().forEach((i, j, _) -> last.set(i, j, 7.0));
      HaloExchange.plan(tracers).exchange();
      assertThat(last.get(last.owned().x1(), -2)).isEqualTo(7);
    }
    try (Grid grid = Grid.of(400, 200, 250).periodic(X).halo(1).open(comm)) {
      HaloExchange.plan(grid.doubles("larger than the heap")).exchange();
    }
  }

  private static void refused(Communicator comm, GridSpec spec, Consumer<Grid> call, String words) {
    try (Grid grid = spec.open(comm)) {
      refused(() -> call.accept(grid), words);
    }
  }

  private static void refused(Runnable call, String words) {
    assertThatIllegalArgumentException().isThrownBy(call::run).withMessageContaining(words);
  }
}
