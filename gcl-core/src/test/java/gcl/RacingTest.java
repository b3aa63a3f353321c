package gcl;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfWriter;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.Particles;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * What {@code Racing} in halo-tests does to exchanges, for the calls that are made of many others.
 * Each must be refused whole or done whole, and the checking mode finds what half a call leaves
 * open.
 */
@Tag("long")
class RacingTest {
  private static final int ROUNDS = Boolean.getBoolean("tests.full") ? 200 : 5;
  private static final int CALLS_PER_CLOSE = 150;
  private static final int PARTICLES = 3000;

  @TempDir Path folder;

  @Test
  void particles() {
    race(RacingTest::raceParticles);
  }

  @Test
  void wholeFields() {
    race(RacingTest::raceWholeFields);
  }

  @Test
  void files() {
    race(this::raceFiles);
  }

  private static void race(ObjIntConsumer<Communicator> round) {
    Jobs.onThreads(
        1,
        Settings.DEFAULTS.with(Setting.CHECKING, "on", "the test"),
        comm -> {
          for (int seed = 0; seed < ROUNDS; seed++) {
            round.accept(comm, seed);
          }
        });
  }

  private static void raceParticles(Communicator comm, int seed) {
    try (Particles all = Particles.in(PARTICLES).periodic(X).open(comm)) {
      ParticleAttribute<int[]> id = all.ints("id", 1);
      ParticleAttribute<double[]> force = all.doubles("force", 1);
      all.add(PARTICLES);
      for (int n = 0; n < PARTICLES; n++) {
        id.array()[n] = n + 1;
        all.positions().array()[n] = n;
      }
      ParticleExchange refresh = ParticleExchange.plan(all.positions(), id);
      ParticleExchange back = ParticleExchange.plan(force);
      var added = new AtomicInteger();
      List<Runnable> calls =
          List.of(
              all::migrate,
              () -> all.findGhosts(200, id),
              () -> all.findGhosts(900, id),
              refresh::exchange,
              refresh::begin,
              refresh::end,
              refresh::end,
              () -> back.accumulate(Reduction.SUM),
              () -> ParticleExchange.plan(force).describe(),
              () -> {
                all.add(400);
                added.addAndGet(400);
              },
              () -> added.addAndGet(-all.removeIf(n -> id.array()[n] == 0)));
      var threads = new TwoThreads(calls, List.of(back::close), CALLS_PER_CLOSE);
      TwoThreads.requireRefused(comm, calls);
      threads.race(seed);
      threads.attempt(refresh::end);
      assertThat(all.removeIf(n -> id.array()[n] == 0)).isEqualTo(added.get());
      assertThat(IntStream.range(0, all.owned()))
          .hasSize(PARTICLES)
          .allMatch(n -> id.array()[n] == n + 1 && all.positions().array()[n] == n);
    }
  }

  private static void raceWholeFields(Communicator comm, int seed) {
    try (Grid grid = Grid.of(90, 70).open(comm);
        Grid other = Grid.of(90, 70).halo(1).open(comm)) {
      DoubleField u = numbered(grid);
      DoubleField v = numbered(other);
      double[] whole = Global.gather(0, u);
      Redistribution copy = Redistribution.plan(u, v);
      List<Runnable> calls =
          List.of(
              copy::run,
              () -> assertThat(Global.sum(v)).isEqualTo(6300 * 6299 / 2),
              () -> assertThat(Global.max(u).value()).isEqualTo(6299),
              () -> assertThat(Global.dot(u, v)).isEqualTo(6299.0 * 6300 * 12_599 / 6),
              () -> assertThat(Global.gather(0, v)).isEqualTo(whole),
              () -> Global.scatter(0, whole, u));
      List<Runnable> closes = List.of(copy::close, u::close, other::close);
      TwoThreads.requireRefused(comm, calls);
      TwoThreads.requireRefused(comm, closes);
      new TwoThreads(calls, closes, CALLS_PER_CLOSE).race(seed);
    }
  }

  private void raceFiles(Communicator comm, int seed) {
    Path state = folder.resolve("state.nc");
    Path output = folder.resolve("output.nc");
    try (Grid grid = Grid.of(90, 70).open(comm)) {
      DoubleField u = numbered(grid);
      double[] whole = Global.gather(0, u);
      Checkpoint.write(state, Metadata.NONE, u);
      var appended = new AtomicInteger();
      try (Checkpoint saved = Checkpoint.open(comm, state);
          NetcdfReader in = NetcdfReader.open(comm, state);
          NetcdfWriter out = NetcdfWriter.to(output).fields(u).create()) {
        List<Runnable> calls =
            List.of(
                () -> saved.restore(u),
                () -> in.variable("u").readInto(u),
                () -> assertThat(in.variable("u").at("y", 1).values()).startsWith(90, 91));
        // A time may not come twice, so one thread alone appends.
        Thread first = Thread.currentThread();
        Runnable append =
            () -> {
              if (Thread.currentThread().equals(first)) {
                out.append(appended.get());
                appended.incrementAndGet();
              }
            };
        List<Runnable> rare =
            List.of(
                append,
                append,
                append,
                () -> Checkpoint.write(state, Metadata.NONE, u),
                in::close,
                out::close);
        TwoThreads.requireRefused(comm, calls);
        TwoThreads.requireRefused(comm, List.of(() -> out.append(0), in::close, out::close));
        new TwoThreads(calls, rare, 30).race(seed);
      }
      assertThat(Global.gather(0, u)).isEqualTo(whole);
      try (NetcdfReader in = NetcdfReader.open(comm, output)) {
        assertThat(in.records()).isEqualTo(appended.get());
      }
    }
  }

  private static DoubleField numbered(Grid grid) {
    DoubleField u = grid.doubles("u");
    u.owned().forEach((i, j, _) -> u.set(i, j, i + 90 * j));
    return u;
  }
}
