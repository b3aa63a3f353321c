package gcl.gpu;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Box;
import gcl.gpu.driver.DeviceProgram;
import gcl.gpu.driver.DeviceProgram.ArgumentKind;
import gcl.gpu.driver.DeviceProgram.Parameter;
import gcl.gpu.exchange.WorkQueue;
import gcl.internal.spi.LoadedKernel;
import gcl.internal.spi.RankLock;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Checks a kernel's arguments, and covers a box with groups of its lanes. */
final class BoxKernel implements LoadedKernel {
  private static final int BOX_PARAMETERS = 6;

  /** Enough to hide a GPU's latency, and few enough to leave each lane its registers. */
  private static final int LANES = 128;

  /** CUDA takes no more groups than this along y and z. */
  private static final int MOST_GROUPS = 65_535;

  private final GpuDevice device;
  private final WorkQueue queue;
  private final DeviceProgram.Entry entry;
  private final String name;
  private final int lanes;

  BoxKernel(GpuDevice device, WorkQueue queue, DeviceProgram.Entry entry, String name) {
    this.device = device;
    this.queue = queue;
    this.entry = entry;
    this.name = name;
    lanes = Integer.highestOneBit(Math.min(LANES, entry.mostLanes()));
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
      if (!box.isEmpty()) {
        cover(box, arguments);
      }
    }
  }

  /** Groups have few shapes, since PoCL compiles a kernel anew for each. */
  private void cover(Box box, List<Object> arguments) {
    int width =
        box.size(Y) == 1 || box.size(X) > lanes
            ? lanes
            : Integer.highestOneBit(2 * box.size(X) - 1);
    int[] group = {width, lanes / width, 1};
    int mostRows = MOST_GROUPS * group[1];
    List<Object> values =
        arguments.stream()
            .map(one -> one instanceof Memory memory ? memory.handle() : one)
            .toList();
    for (long z = box.z0(); z < box.z1(); z += MOST_GROUPS) {
      for (long y = box.y0(); y < box.y1(); y += mostRows) {
        Box part =
            box.with(Y, (int) y, (int) Math.min(y + mostRows, box.y1()))
                .with(Z, (int) z, (int) Math.min(z + MOST_GROUPS, box.z1()));
        int[] groups = {
          Math.ceilDiv(part.size(X), group[0]), Math.ceilDiv(part.size(Y), group[1]), part.size(Z)
        };
        Stream<Object> bounds =
            Stream.of(part.x0(), part.x1(), part.y0(), part.y1(), part.z0(), part.z1());
        entry.launch(Stream.concat(bounds, values.stream()).toList(), groups, group);
      }
    }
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
          && parameters.get(n).pointee().orElse(memory.type()) != memory.type()) {
        throw refusal(
            "got a field of %ss for its parameter \"%s\"; give both the same type"
                .formatted(memory.type(), parameters.get(n).declaration()));
      }
      ArgumentKind kind = kindOf(arguments.get(n));
      if (!parameters.get(n).kinds().contains(kind)) {
        throw refusal(
            "got a value of the type %s for its parameter \"%s\"; give that very type"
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
