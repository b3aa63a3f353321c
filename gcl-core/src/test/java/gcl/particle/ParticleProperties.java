package gcl.particle;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.geometry.Axis;
import gcl.grid.Device;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Compares migration, ghosts, refreshes and sums back with a search through all particles. */
public final class ParticleProperties {
  private record Image(int id, List<Integer> shift) {}

  private final Communicator comm;
  private final Scene scene;
  private final Particles particles;
  private final Optional<Device> device;
  private final int axes;
  private final ParticleAttribute<long[]> id;
  private final ParticleAttribute<float[]> charge;
  private final ParticleAttribute<short[]> kind;
  private final ParticleAttribute<byte[]> flags;
  private final ParticleAttribute<int[]> visits;
  private final ParticleAttribute<double[]> force;
  private final ParticleExchange refresh;
  private final ParticleExchange sums;

  private ParticleProperties(Scene scene, Particles particles, Optional<Device> device) {
    this.device = device;
    this.comm = particles.communicator();
    this.scene = scene;
    this.particles = particles;
    axes = scene.axes.size();
    id = particles.longs("id", 1);
    charge = particles.floats("charge", 2);
    kind = particles.shorts("kind", 1);
    flags = particles.bytes("flags", 3);
    visits = particles.ints("visits", 1);
    force = particles.doubles("force", 2);
    refresh = exchange(particles.positions(), charge, kind, flags);
    sums = exchange(visits, force);
  }

  /** Runs so many random cases on a communicator's ranks, with the exchanges on a device or not. */
  public static void check(Communicator comm, Optional<Device> device, int cases) {
    for (int n = 0; n < cases; n++) {
      long seed = 1000L * comm.size() + n;
      var scene = new Scene(seed, comm.size());
      try (Particles particles = scene.spec().open(comm)) {
        new ParticleProperties(scene, particles, device).run();
      } catch (AssertionError e) {
        throw new AssertionError("seed " + seed + " on " + comm.size() + " ranks: " + e, e);
      }
    }
  }

  private void run() {
    int[] makers = scene.makers(comm.size());
    for (int each = 0; each < scene.count; each++) {
      if (makers[each] == comm.rank()) {
        int n = particles.add(1);
        id.array()[n] = each;
        stamp(n, 0);
      }
    }
    for (int round = 0; round < 2; round++) {
      double[][] all = migrate(round, scene.positions(edges()));
      particles.reorder(
          IntStream.range(0, particles.owned())
              .boxed()
              .sorted(Comparator.comparingInt(n -> idOf(n) * 7 % 11))
              .mapToInt(n -> n)
              .toArray());
      findGhosts(all, scene.cutoff());
      refresh(round + 1, all);
      sumBack(round);
    }
  }

  /** Returns where all particles are afterwards. */
  private double[][] migrate(int round, double[][] targets) {
    place(targets);
    particles.migrate();
    assertEquals(0, particles.ghosts());
    int[] owners = new int[scene.count];
    double[] all = new double[scene.count * axes];
    for (int n = 0; n < particles.owned(); n++) {
      owners[idOf(n)]++;
      assertStamp(n, round);
      assertEquals(comm.rank(), particles.owner(targets[idOf(n)]));
      for (int axis = 0; axis < axes; axis++) {
        all[idOf(n) * axes + axis] = coordinate(n, axis);
        assertDelivered(axis, targets[idOf(n)][axis], coordinate(n, axis));
      }
    }
    comm.allReduce(Span.of(owners), Reduction.SUM);
    comm.allReduce(Span.of(all), Reduction.SUM);
    assertTrue(IntStream.of(owners).allMatch(count -> count == 1), "each has one owner");
    assertEquals(scene.count, particles.globalCount());
    return IntStream.range(0, scene.count)
        .mapToObj(each -> Arrays.copyOfRange(all, each * axes, (each + 1) * axes))
        .toArray(double[][]::new);
  }

  private void assertDelivered(int axis, double target, double x) {
    double length = scene.lengths[axis];
    double top = scene.origin[axis] + length;
    double end = particles.end(scene.axes.get(axis));
    boolean onWall = !scene.isPeriodic(axis) && x == top && end == top;
    assertTrue(x >= particles.begin(scene.axes.get(axis)) && (x < end || onWall), "it is at home");
    if (onWall || (target >= scene.origin[axis] && target < top)) {
      assertEquals(target, x, "a position in the box keeps its bits");
    } else {
      assertEquals(0, Math.IEEEremainder(target - x, length), 1e-11, "whole box lengths apart");
    }
  }

  private void findGhosts(double[][] all, double cutoff) {
    particles.findGhosts(cutoff, id);
    Set<Image> expected = new HashSet<>();
    for (int[] shift : scene.shifts(cutoff)) {
      for (int each = 0; each < scene.count; each++) {
        if (isNear(all[each], shift, cutoff)) {
          expected.add(new Image(each, IntStream.of(shift).boxed().toList()));
        }
      }
    }
    List<Image> found = new ArrayList<>();
    for (int n = 0; n < particles.size(); n++) {
      int particle = n;
      found.add(
          new Image(idOf(n), scene.axes.stream().map(a -> particles.shift(particle, a)).toList()));
      assertTrue(n < particles.owned() || kind.array()[n] == 0, "what was not asked for is 0");
    }
    assertEquals(expected, new HashSet<>(found));
    assertEquals(expected.size(), found.size(), "none is doubled");
    assertImagesOf(all);
  }

  private boolean isNear(double[] position, int[] shift, double cutoff) {
    for (int axis = 0; axis < axes; axis++) {
      double x = position[axis] + shift[axis] * scene.lengths[axis];
      Axis along = scene.axes.get(axis);
      if (Math.max(particles.begin(along) - x, x - particles.end(along)) > cutoff) {
        return false;
      }
    }
    return true;
  }

  /** Moves the particles, even out of their subdomains: the ghosts stay the same ones. */
  private void refresh(int round, double[][] all) {
    for (int step = 0; step < 2; step++) {
      for (int each = 0; each < scene.count; each++) {
        all[each][each % axes] += 0.01 * (each - 9);
      }
      place(all);
      IntStream.range(0, particles.owned()).forEach(n -> stamp(n, round));
      upload(particles.positions(), charge, kind, flags);
      if (step == 0) {
        refresh.exchange();
      } else {
        refresh.begin();
        comm.barrier();
        refresh.end();
      }
      download(particles.positions(), charge, kind, flags);
      assertImagesOf(all);
      IntStream.range(0, particles.size()).forEach(n -> assertStamp(n, round));
    }
  }

  private void sumBack(int round) {
    var random = new SplittableRandom(comm.rank());
    int[] copies = new int[scene.count];
    for (int n = 0; n < particles.size(); n++) {
      visits.array()[n] = 1;
      force.array()[2 * n] = idOf(n);
      force.array()[2 * n + 1] = Math.scalb(random.nextGaussian(), random.nextInt(20));
      copies[idOf(n)]++;
    }
    comm.allReduce(Span.of(copies), Reduction.SUM);
    double[] totals = totalsInTheStatedOrder();
    upload(visits, force);
    if (round == 0) {
      sums.accumulate(Reduction.SUM);
    } else {
      ParticleExchange back = sums.reverse(Reduction.SUM);
      back.begin();
      back.end();
    }
    download(visits, force);
    for (int n = 0; n < particles.owned(); n++) {
      assertEquals(copies[idOf(n)], visits.array()[n]);
      assertEquals(idOf(n) * copies[idOf(n)], force.array()[2 * n]);
      assertEquals(totals[idOf(n)], force.array()[2 * n + 1]);
    }
  }

  /** Adds up, for each id, this rank's terms and then the other ranks' ghosts' from the lowest. */
  private double[] totalsInTheStatedOrder() {
    double[] own = Arrays.copyOf(force.array(), 2 * particles.size());
    List<double[]> terms = new ArrayList<>(comm.allGather(own, Codec.DOUBLES));
    terms.addFirst(terms.remove(comm.rank()));
    double[] totals = new double[scene.count];
    for (double[] pairs : terms) {
      for (int n = 0; n < pairs.length; n += 2) {
        totals[(int) pairs[n]] += pairs[n + 1];
      }
    }
    return totals;
  }

  private void assertImagesOf(double[][] all) {
    for (int n = 0; n < particles.size(); n++) {
      for (int axis = 0; axis < axes; axis++) {
        double shift = particles.shift(n, scene.axes.get(axis)) * scene.lengths[axis];
        assertEquals(all[idOf(n)][axis] + shift, coordinate(n, axis), 0);
      }
    }
  }

  /** Returns, for each axis, the ends of all ranks' subdomains. */
  private List<double[]> edges() {
    return scene.axes.stream()
        .map(
            a -> comm.allGather(new double[] {particles.begin(a), particles.end(a)}, Codec.DOUBLES))
        .map(ends -> ends.stream().flatMapToDouble(DoubleStream::of).toArray())
        .toList();
  }

  private ParticleExchange exchange(ParticleAttribute<?>... attributes) {
    return device.isPresent()
        ? ParticleExchange.plan(twins(attributes).toArray(DeviceAttribute[]::new))
        : ParticleExchange.plan(attributes);
  }

  private void upload(ParticleAttribute<?>... attributes) {
    twins(attributes).forEach(DeviceAttribute::upload);
  }

  private void download(ParticleAttribute<?>... attributes) {
    twins(attributes).forEach(DeviceAttribute::download);
  }

  private Stream<DeviceAttribute> twins(ParticleAttribute<?>... attributes) {
    return Stream.of(attributes).flatMap(attribute -> device.map(attribute::on).stream());
  }

  private void place(double[][] all) {
    for (int n = 0; n < particles.owned(); n++) {
      System.arraycopy(all[idOf(n)], 0, particles.positions().array(), n * axes, axes);
    }
  }

  private void stamp(int n, int round) {
    int mark = idOf(n) + 41 * round + 1;
    charge.array()[2 * n] = mark;
    charge.array()[2 * n + 1] = -mark;
    kind.array()[n] = (short) (257 * mark);
    System.arraycopy(bytes(mark), 0, flags.array(), 3 * n, 3);
  }

  private void assertStamp(int n, int round) {
    int mark = idOf(n) + 41 * round + 1;
    assertArrayEquals(
        new float[] {mark, -mark}, Arrays.copyOfRange(charge.array(), 2 * n, 2 * n + 2));
    assertEquals((short) (257 * mark), kind.array()[n]);
    assertArrayEquals(bytes(mark), Arrays.copyOfRange(flags.array(), 3 * n, 3 * n + 3));
  }

  private static byte[] bytes(int mark) {
    return new byte[] {(byte) mark, (byte) (mark + 1), (byte) -mark};
  }

  private int idOf(int n) {
    return (int) id.array()[n];
  }

  private double coordinate(int n, int axis) {
    return particles.positions().array()[n * axes + axis];
  }
}
