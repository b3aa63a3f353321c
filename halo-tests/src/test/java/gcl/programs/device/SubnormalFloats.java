package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static gcl.memory.ScalarType.FLOAT;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Halo;
import gcl.grid.Boundary;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.FieldSpec;
import gcl.grid.FloatField;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;

/** A program that fails unless a device and the host agree on floats, many of which are tiny. */
public final class SubnormalFloats {
  private static final float[] SPECIAL = {
    0,
    Float.MIN_VALUE,
    Float.MIN_NORMAL,
    0.5f,
    1.5f,
    Float.MAX_VALUE,
    Float.POSITIVE_INFINITY,
    Float.NaN
  };

  private SubnormalFloats() {}

  public static void main(String[] args) {
    World.run(SubnormalFloats::compare);
  }

  private static void compare(Communicator comm) {
    var random = new SplittableRandom(comm.rank());
    try (Device device = Device.open(comm);
        Grid grid = Grid.of(4, 50_000).halo(Halo.of(1, 0, 0)).ranks(comm.size(), 1).open(comm)) {
      for (Reduction reduction : Reduction.values()) {
        compare(device, grid.field(reduction.name()), random, halo -> halo.accumulate(reduction));
      }
      for (Boundary wall : List.of(Boundary.odd(), Boundary.gradient(1e-40))) {
        compare(device, grid.field("wall").boundary(X, wall), random, HaloExchange::exchange);
      }
    }
  }

  private static void compare(
      Device device, FieldSpec spec, SplittableRandom random, Consumer<HaloExchange> step) {
    FloatField expected = spec.floats();
    FloatField found = spec.floats();
    DeviceField u = spec.on(device, FLOAT);
    expected.allocated().forEach((i, j, k) -> expected.set(i, j, k, draw(random)));
    u.upload(expected);
    step.accept(HaloExchange.plan(expected));
    step.accept(HaloExchange.plan(u));
    u.download(found);
    expected
        .allocated()
        .forEach(
            (i, j, k) -> {
              if (Float.compare(found.get(i, j, k), expected.get(i, j, k)) != 0) {
                throw new AssertionError(
                    "%s has %a at (%d, %d), not %a"
                        .formatted(u, found.get(i, j, k), i, j, expected.get(i, j, k)));
              }
            });
  }

  private static float draw(SplittableRandom random) {
    float size =
        switch (random.nextInt(5)) {
          case 0 -> SPECIAL[random.nextInt(SPECIAL.length)];
          case 1 -> Float.intBitsToFloat(random.nextInt(1 << random.nextInt(1, 25)));
          case 2 -> Math.scalb(random.nextFloat(), random.nextInt(-130, -90));
          case 3 -> Math.scalb(random.nextFloat(), random.nextInt(-30, 30));
          default -> Float.intBitsToFloat(random.nextInt());
        };
    return random.nextBoolean() ? size : -size;
  }
}
