package gcl.gpu;

import gcl.geometry.Box;
import gcl.gpu.driver.DeviceProgram;
import gcl.gpu.driver.DeviceProgram.ArgumentKind;
import gcl.gpu.driver.DeviceProgram.Parameter;
import gcl.gpu.exchange.WorkQueue;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.LoadedKernel;
import gcl.internal.spi.RankLock;
import java.util.List;
import java.util.Locale;

/** Checks a kernel's arguments, and covers a box with groups of its lanes. */
final class BoxKernel implements LoadedKernel {
  private static final int BOX_PARAMETERS = 6;

  /** Enough to hide a GPU's latency, and few enough to leave each lane its registers. */
  private static final int LANES = 128;

  /** A group of several rows finds its neighbours in y in its own cache. */
  private static final int WIDEST_ON_A_GPU = 32;

  /** CUDA takes no more groups than this along y and z. */
  private static final int MOST_GROUPS = 65_535;

  private final GpuDevice device;
  private final WorkQueue queue;
  private final DeviceProgram.Entry entry;
  private final String name;
  private final int lanes;
  private final int widest;
  private final int[] group = {1, 1, 1};
  private final int[] groups = new int[3];

  BoxKernel(GpuDevice device, WorkQueue queue, DeviceProgram.Entry entry, String name) {
    this.device = device;
    this.queue = queue;
    this.entry = entry;
    this.name = name;
    lanes = Integer.highestOneBit(Math.min(LANES, entry.mostLanes()));
    widest = queue.driver().traits().cpu() ? lanes : Math.min(lanes, WIDEST_ON_A_GPU);
    long ints =
        entry.parameters().stream()
            .limit(BOX_PARAMETERS)
            .filter(parameter -> parameter.kinds().contains(ArgumentKind.INT))
            .count();
    if (ints < BOX_PARAMETERS) {
      throw refusal("takes no box; start its parameters with int x0, x1, y0, y1, z0 and z1");
    }
    for (Parameter parameter : entry.parameters()) {
      if (parameter.kinds().isEmpty()) {
        throw refusal(
            "has the parameter \"%s\"; declare only global pointers, and int, long, float or double by those names"
                .formatted(parameter.declaration()));
      }
    }
  }

  @Override
  public void launch(Box box, List<Object> arguments) {
    requireFit(arguments);
    try (RankLock _ = device.enter()) {
      queue.requireSound();
      for (int n = 0; n < arguments.size(); n++) {
        switch (arguments.get(n)) {
          case Memory memory -> entry.setBuffer(BOX_PARAMETERS + n, memory.handle());
          case Double number -> setNumber(n, Double.doubleToRawLongBits(number));
          case Float number -> setNumber(n, Float.floatToRawIntBits(number));
          case Object whole -> setNumber(n, ((Number) whole).longValue());
        }
      }
      launch(box.x0(), box.x1(), box.y0(), box.y1(), box.z0(), box.z1());
    }
  }

  @Override
  public void launch(int x0, int x1, int y0, int y1, int z0, int z1) {
    queue.requireSound();
    if (x1 <= x0) {
      return;
    }
    // Groups have few shapes, since PoCL compiles a kernel anew for each.
    group[0] = y1 - y0 == 1 ? lanes : Integer.highestOneBit(2 * Math.min(x1 - x0, widest) - 1);
    group[1] = lanes / group[0];
    int mostRows = MOST_GROUPS * group[1];
    cover(0, x0, x1);
    for (long z = z0; z < z1; z += MOST_GROUPS) {
      cover(2, z, Math.min(z + MOST_GROUPS, z1));
      for (long y = y0; y < y1; y += mostRows) {
        cover(1, y, Math.min(y + mostRows, y1));
        queue.throttleLaunches();
        entry.launch(groups, group);
      }
    }
  }

  @Override
  public void setNumber(int place, long bits) {
    queue.requireSound();
    entry.setNumber(BOX_PARAMETERS + place, bits);
  }

  @Override
  public void setMemory(int place, DeviceMemory memory) {
    entry.setBuffer(BOX_PARAMETERS + place, ((GpuMemory) memory).live().handle());
  }

  /** Sets the next launch's range along one axis. */
  private void cover(int axis, long begin, long end) {
    entry.setNumber(2 * axis, begin);
    entry.setNumber(2 * axis + 1, end);
    groups[axis] = (int) Math.ceilDiv(end - begin, group[axis]);
  }

  /** A driver takes a number for a pointer, or a long for a double, and computes rubbish. */
  private void requireFit(List<Object> arguments) {
    List<Parameter> parameters =
        entry.parameters().subList(BOX_PARAMETERS, entry.parameters().size());
    if (arguments.size() != parameters.size()) {
      throw refusal(
          "has %d parameters after its box, but got %d values, counting four for a layout; give it (%s)"
              .formatted(
                  parameters.size(),
                  arguments.size(),
                  String.join(", ", parameters.stream().map(Parameter::declaration).toList())));
    }
    for (int n = 0; n < parameters.size(); n++) {
      if (arguments.get(n) instanceof Memory memory
          && parameters
              .get(n)
              .pointee()
              .filter(type -> type != memory.type().primitive())
              .isPresent()) {
        throw refusal(
            "got a field of %ss for its parameter \"%s\"; give both the same type"
                .formatted(memory.type(), parameters.get(n).declaration()));
      }
      ArgumentKind kind = kindOf(arguments.get(n));
      if (!parameters.get(n).kinds().contains(kind)) {
        throw refusal(
            "got a value of the type %s for its parameter \"%s\"; pass exactly the parameter's type"
                .formatted(kind.name().toLowerCase(Locale.ROOT), parameters.get(n).declaration()));
      }
    }
  }

  private static ArgumentKind kindOf(Object argument) {
    return switch (argument) {
      case Integer _ -> ArgumentKind.INT;
      case Long _ -> ArgumentKind.LONG;
      case Float _ -> ArgumentKind.FLOAT;
      case Double _ -> ArgumentKind.DOUBLE;
      default -> ArgumentKind.BUFFER;
    };
  }

  private IllegalArgumentException refusal(String causeAndRemedy) {
    return new IllegalArgumentException("the kernel \"%s\" %s".formatted(name, causeAndRemedy));
  }
}
