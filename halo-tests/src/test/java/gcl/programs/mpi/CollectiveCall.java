package gcl.programs.mpi;

import static gcl.comm.Reduction.SUM;
import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.global.Global;
import gcl.global.Redistribution;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.GhostCheck;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.io.NetcdfReader;
import gcl.io.NetcdfWriter;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.Particles;
import gcl.window.Window;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Each kind of collective call, as a step that can be repeated. A step's values carry its number,
 * so one that is paired with another rank's earlier or later step fails its assertions.
 */
enum CollectiveCall {
  ALL_REDUCE,
  LONG_REDUCTIONS,
  SPANS,
  CODECS,
  MESSAGES,
  SPLIT,
  PLAN,
  EXCHANGE,
  BEGIN_AND_END,
  REVERSE,
  PIN,
  SUMS,
  GATHER,
  REDISTRIBUTION,
  MESH,
  PARTICLES,
  WINDOW,
  OUTPUT,
  CHECKPOINT;

  /** Too many doubles for any transport to send unasked. */
  private static final int LONG = 3000;

  private static final List<Route> ROUTES = List.of(Route.values());

  /** Returns whether each step makes the object that it uses, so that one may follow a failure. */
  boolean startsAnew() {
    return this == PLAN || this == MESH || this == WINDOW;
  }

  /** Sets up what the calls need, and returns the step. What it opens ends with the job. */
  IntConsumer prepare(Communicator comm, Random random, Path file) {
    Route route = ROUTES.get(random.nextInt(ROUTES.size()));
    double[] buffer = new double[LONG];
    return switch (this) {
      case ALL_REDUCE ->
          step -> assertThat(comm.allReduce(step, SUM)).isEqualTo(step * comm.size());
      case LONG_REDUCTIONS -> step -> longReductions(comm, buffer, step);
      case SPANS -> step -> spans(comm, buffer, step);
      case CODECS -> step -> codecs(comm, step);
      case MESSAGES -> step -> ring(comm, buffer, step);
      case SPLIT -> step -> split(comm, step);
      case PLAN -> step -> plan(comm, step);
      case EXCHANGE, BEGIN_AND_END, REVERSE, PIN -> exchange(field(comm), route);
      case SUMS -> sums(field(comm));
      case GATHER -> gather(field(comm));
      case REDISTRIBUTION -> redistribution(field(comm));
      case MESH -> step -> mesh(comm, step);
      case PARTICLES -> particles(comm);
      case WINDOW -> step -> window(comm, step);
      case OUTPUT -> output(field(comm), file);
      case CHECKPOINT -> checkpoint(field(comm), file);
    };
  }

  private static void longReductions(Communicator comm, double[] buffer, int step) {
    Arrays.fill(buffer, step);
    comm.allReduce(Span.of(buffer), SUM);
    requireAll(buffer, step * comm.size());
    Arrays.fill(buffer, step);
    comm.scan(Span.of(buffer), SUM);
    requireAll(buffer, step * (comm.rank() + 1));
  }

  private static void spans(Communicator comm, double[] buffer, int step) {
    Arrays.fill(buffer, comm.rank() == 0 ? step : -1);
    comm.broadcast(0, Span.of(buffer));
    requireAll(buffer, step);
    double[] all = new double[LONG * comm.size()];
    comm.allGather(Span.of(buffer), Span.of(all));
    requireAll(all, step);
    double[] turned = new double[all.length];
    comm.allToAll(Span.of(all), Span.of(turned));
    requireAll(turned, step);
  }

  private static void codecs(Communicator comm, int step) {
    String own = "<" + step + ">";
    assertThat(comm.allReduce(own, String::concat, Codec.STRING))
        .isEqualTo(own.repeat(comm.size()));
    assertThat(comm.allGather(own, Codec.STRING)).containsOnly(own);
    assertThat(comm.scatter(0, Collections.nCopies(comm.size(), own), Codec.STRING)).isEqualTo(own);
  }

  private static void ring(Communicator comm, double[] buffer, int step) {
    double[] arriving = new double[LONG];
    Arrays.fill(buffer, step);
    int next = (comm.rank() + 1) % comm.size();
    int previous = (comm.rank() + comm.size() - 1) % comm.size();
    comm.sendReceive(next, Span.of(buffer), previous, Span.of(arriving), 0);
    requireAll(arriving, step);
    comm.send(next, 1, step, Codec.INT);
    assertThat(comm.receive(previous, 1, Codec.INT).value()).isEqualTo(step);
  }

  private static void split(Communicator comm, int step) {
    try (Communicator part = comm.split(step, -comm.rank())) {
      assertThat(part.rank()).isEqualTo(comm.size() - 1 - comm.rank());
      assertThat(part.size()).isEqualTo(comm.size());
    }
  }

  private static DoubleField field(Communicator comm) {
    return Grid.of(3 * comm.size(), LONG).periodic(X).halo(1).ranks(0, 1).open(comm).doubles("u");
  }

  private static void plan(Communicator comm, int step) {
    DoubleField u = fill(field(comm), step);
    HaloExchange.plan(u).exchange();
    requireGhosts(u, step);
    GhostCheck.verify(u);
  }

  private IntConsumer exchange(DoubleField u, Route route) {
    HaloExchange halo = HaloExchange.plan(u);
    HaloExchange back = halo.reverse(SUM);
    halo.pin(route);
    back.pin(route);
    return step -> {
      fill(u, step);
      switch (this) {
        case BEGIN_AND_END -> {
          halo.begin();
          halo.test();
          halo.end();
        }
        case REVERSE -> {
          u.allocated().forEach((i, j, _) -> u.set(i, j, step));
          back.exchange();
          assertThat(u.get(u.owned().x0(), 7)).isEqualTo(2 * step);
        }
        case PIN -> {
          halo.pin(ROUTES.get(step % ROUTES.size()));
          halo.exchange();
        }
        default -> halo.exchange();
      }
      requireGhosts(u, step);
    };
  }

  private static IntConsumer sums(DoubleField u) {
    DoubleField profile = u.grid().field("profile").axes(Y).doubles();
    DoubleField combined = u.grid().field("combined").axes(Y).doubles();
    int ranks = u.grid().communicator().size();
    return step -> {
      assertThat(Global.sum(fill(u, step))).isEqualTo(step * (double) u.domain().cells());
      assertThat(Global.min(u).value()).isEqualTo(step);
      Global.combineCopies(fill(profile, step), combined, SUM);
      assertThat(Global.normMax(combined)).isEqualTo(step * ranks);
    };
  }

  private static IntConsumer gather(DoubleField u) {
    return step -> {
      double[] all = Global.gather(0, fill(u, step));
      requireAll(all, step);
      Global.scatter(0, all, fill(u, -1));
      requireOwned(u, step);
    };
  }

  private static IntConsumer redistribution(DoubleField u) {
    Communicator comm = u.grid().communicator();
    DoubleField turned = Grid.of(3 * comm.size(), LONG).ranks(1, 0).open(comm).doubles("turned");
    Redistribution turn = Redistribution.plan(u, turned);
    return step -> {
      fill(u, step);
      turn.run();
      requireOwned(turned, step);
    };
  }

  private static void mesh(Communicator comm, int step) {
    long next = 100L * step + (comm.rank() + 1) % comm.size();
    Mesh mesh = Mesh.open(comm, new long[] {100L * step + comm.rank()}, new long[] {next});
    DoubleField u = mesh.doubles("u");
    u.set(0, (double) mesh.id(0));
    HaloExchange.plan(u).exchange();
    assertThat(u.get(1)).isEqualTo((double) next);
  }

  /** At each step every particle moves on to the next rank. */
  private static IntConsumer particles(Communicator comm) {
    Particles atoms = Particles.in(comm.size()).periodic(X).open(comm);
    ParticleAttribute<int[]> mark = atoms.ints("mark", 1);
    ParticleExchange refresh = ParticleExchange.plan(mark);
    atoms.add(LONG);
    return step -> {
      Arrays.fill(atoms.positions().array(), 0, atoms.owned(), comm.rank() + 1.5);
      Arrays.fill(mark.array(), 0, atoms.owned(), step);
      atoms.migrate();
      atoms.findGhosts(0.75);
      assertThat(atoms.size()).isEqualTo(3 * LONG);
      assertThat(IntStream.of(mark.array()).limit(atoms.size())).containsOnly(step);
      Arrays.fill(mark.array(), 0, atoms.owned(), -step);
      refresh.exchange();
      assertThat(IntStream.of(mark.array()).limit(atoms.size())).containsOnly(-step);
    };
  }

  private static void window(Communicator comm, int step) {
    try (Window window = Window.allocate(comm, Long.BYTES)) {
      window.fetchAndAdd((comm.rank() + 1) % comm.size(), 0, step);
      window.barrier();
      assertThat(window.fetchAndAdd(comm.rank(), 0, 0)).isEqualTo(step);
    }
  }

  private static IntConsumer output(DoubleField u, Path file) {
    NetcdfWriter out = NetcdfWriter.to(file).fields(u).create();
    return step -> {
      fill(u, step);
      out.append(step);
      try (NetcdfReader in = NetcdfReader.open(u.grid().communicator(), file)) {
        in.variable("u").at("time", in.records() - 1).readInto(fill(u, -1));
      }
      requireOwned(u, step);
    };
  }

  private static IntConsumer checkpoint(DoubleField u, Path file) {
    return step -> {
      Checkpoint.write(file, Metadata.of("step", step), fill(u, step));
      try (Checkpoint saved = Checkpoint.open(u.grid().communicator(), file)) {
        saved.restore(fill(u, -1));
        assertThat(saved.metadata().getInt("step")).isEqualTo(step);
      }
      requireOwned(u, step);
    };
  }

  private static DoubleField fill(DoubleField u, int value) {
    u.owned().forEach((i, j, k) -> u.set(i, j, k, value));
    return u;
  }

  private static void requireOwned(DoubleField u, int value) {
    u.owned().forEach((i, j, _) -> require(u.get(i, j), value));
  }

  private static void requireGhosts(DoubleField u, int value) {
    for (int j = 0; j < LONG; j++) {
      require(u.get(u.owned().x0() - 1, j), value);
      require(u.get(u.owned().x1(), j), value);
    }
  }

  private static void requireAll(double[] values, int value) {
    Arrays.stream(values).forEach(each -> require(each, value));
  }

  private static void require(double actual, int expected) {
    if (actual != expected) {
      throw new AssertionError("a call has returned " + actual + " for " + expected);
    }
  }
}
