package gcl.programs.check;

import static gcl.programs.check.Randoms.mix;
import static gcl.programs.check.Randoms.pick;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Axis;
import gcl.particle.ParticleAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.ParticleSpec;
import gcl.particle.Particles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * Particles in a random grid's box, whose cells have the length 1. Every rank can work out each
 * particle from its id. Coordinates are odd multiples of 1/16 and cutoffs are even ones, so nothing
 * rounds and no particle lies on an edge.
 */
final class ParticleChecks {
  static final List<Check> ALL = List.of(new Check("particle.random", ParticleChecks::random));

  /** How far a particle moves in a step, which is too little to cross an edge. */
  private static final double DRIFT = 1.0 / 64;

  /** A particle or one of its periodic images. */
  private record ParticleImage(int id, List<Double> position) {}

  private final HaloCase spec;
  private final CheckRun run;
  private final Communicator comm;
  private final Particles particles;
  private final ParticleAttribute<int[]> ids;
  private final ParticleAttribute<long[]> sums;
  private final int count;
  private final double cutoff;
  private final long seed;

  private ParticleChecks(HaloCase spec, Particles particles, CheckRun run) {
    this.spec = spec;
    this.particles = particles;
    this.run = run;
    comm = particles.communicator();
    ids = particles.ints("id", 1);
    sums = particles.longs("sum", 1);
    count = 1 + run.random().nextInt(pick(run.random(), 2, 20, 100) * comm.size());
    cutoff = run.random().nextInt(1, 11) / 8.0;
    seed = run.random().nextLong();
  }

  private static void random(Communicator comm, CheckRun run) {
    for (int n = run.costlyCases(); n > 0; n--) {
      HaloCase spec = HaloCases.drawSmall(run.random(), comm.size());
      try (Particles particles = box(spec).like(spec.grid().decompose(comm.size())).open(comm)) {
        var checks = new ParticleChecks(spec, particles, run);
        checks.migrate();
        checks.findAndRefreshGhosts();
        checks.accumulate();
      }
    }
  }

  private static ParticleSpec box(HaloCase spec) {
    return switch (spec.axes().size()) {
      case 1 -> Particles.in(spec.cells(Axis.X));
      case 2 -> Particles.in(spec.cells(Axis.X), spec.cells(Axis.Y));
      default -> Particles.in(spec.cells(Axis.X), spec.cells(Axis.Y), spec.cells(Axis.Z));
    };
  }

  /** The ranks add the particles in turn, some of them whole box lengths away. */
  private void migrate() {
    for (int id = comm.rank(); id < count; id += comm.size()) {
      int n = particles.add(1);
      ids.array()[n] = id;
      for (Axis axis : spec.axes()) {
        int shift = spec.periodic().contains(axis) ? id % 5 - 2 : 0;
        particles.positions().array()[index(n, axis)] =
            coordinate(id, axis) + shift * spec.cells(axis);
      }
    }
    particles.migrate();
    expectImages("a migration", 0, 0);
  }

  private void findAndRefreshGhosts() {
    particles.findGhosts(cutoff);
    expectImages("the search for ghosts", cutoff, 0);
    ParticleExchange halo = ParticleExchange.plan(particles.positions());
    for (int step = 1; step <= 2; step++) {
      for (int at = 0; at < particles.owned() * spec.axes().size(); at++) {
        particles.positions().array()[at] += DRIFT;
      }
      halo.exchange();
      expectImages("a refresh", cutoff, step * DRIFT);
    }
  }

  /** Each copy of a particle holds a term that tells its id and rank. */
  private void accumulate() {

    for (int n = 0; n < particles.size(); n++) {
      sums.array()[n] = mix(mix(ids.array()[n]) + comm.rank());
    }
    ParticleExchange.plan(sums).accumulate(Reduction.SUM);
    for (int n = 0; n < particles.owned(); n++) {
      int id = ids.array()[n];
      long expected = 0;
      for (int rank = 0; rank < comm.size(); rank++) {
        expected += positions(id, rank, cutoff, 0).size() * mix(mix(id) + rank);
      }
      run.expect("the sum of particle " + id, sums.array()[n], expected);
    }
  }

  /** Compares what this rank has with a search through all particles. */
  private void expectImages(String after, double reach, double moved) {
    Set<ParticleImage> missing = new LinkedHashSet<>();
    for (int id = 0; id < count; id++) {
      for (List<Double> position : positions(id, comm.rank(), reach, moved)) {
        missing.add(new ParticleImage(id, position));
      }
    }
    String when =
        "after %s, with the cutoff %s and parts %s, ".formatted(after, cutoff, spec.parts());
    double[] all = particles.positions().array();
    for (int n = 0; n < particles.size(); n++) {
      DoubleStream position = Arrays.stream(all, index(n, Axis.X), index(n + 1, Axis.X));
      var image = new ParticleImage(ids.array()[n], position.boxed().toList());
      if (!missing.remove(image)) {
        run.fail(when + image + " is wrong or there twice");
      }
    }
    missing.forEach(image -> run.fail(when + image + " is missing"));
  }

  /** Returns where a particle and its images lie within a distance of a rank's subdomain. */
  private List<List<Double>> positions(int id, int rank, double reach, double moved) {
    List<List<Double>> positions = List.of(List.of());
    for (Axis axis : spec.axes()) {
      double begin = spec.cellsBefore(axis, spec.place(rank, axis)) - reach;
      double end = spec.cellsBefore(axis, spec.place(rank, axis) + 1) + reach;
      int most = spec.periodic().contains(axis) ? (int) Math.ceil(reach) : 0;
      List<List<Double>> longer = new ArrayList<>();
      for (int shift = -most; shift <= most; shift++) {
        double x = coordinate(id, axis) + moved + shift * spec.cells(axis);
        if (begin < x && x < end) {
          positions.forEach(p -> longer.add(Stream.concat(p.stream(), Stream.of(x)).toList()));
        }
      }
      positions = longer;
    }
    return positions;
  }

  private double coordinate(int id, Axis axis) {
    return (Math.floorMod(mix(mix(seed + id) + axis.index()), 8 * spec.cells(axis)) + 0.5) / 8;
  }

  private int index(int particle, Axis axis) {
    return particle * spec.axes().size() + axis.index();
  }
}
