package gcl.stencil.internal.device;

import gcl.grid.GridField;
import gcl.internal.field.FieldStorage;
import gcl.internal.field.GridAccess;
import gcl.internal.spi.Accelerator;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.graph.Cell;
import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import gcl.stencil.internal.graph.Refusal;
import gcl.stencil.internal.graph.Region;
import gcl.stencil.internal.graph.Type;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Refuses a body that a device cannot run to the host's bits. */
public final class DeviceLimits {
  private static final Set<Op> MOVES = Set.of(Op.LOAD, Op.GATHER, Op.STORE, Op.SELECT, Op.LOOKUP);

  private DeviceLimits() {}

  /** Returns whether a body's fields lie on a device, or throws if only some do. */
  public static boolean isOnDevice(List<Region> regions, IterationDomain domain) {
    GridField anchor = domain.anchor().field();
    Optional<Accelerator> device = deviceOf(anchor);
    for (Region region : regions) {
      for (Cell cell : region.positions().keySet()) {
        if (!deviceOf(cell.field()).equals(device)) {
          throw region.refusal(
              cell,
              "uses field \"%s\" on %s and field \"%s\" on %s; open the grids of both with accelerated() on one communicator, and leave out in()"
                  .formatted(
                      anchor.name(),
                      nameOf(device),
                      cell.field().name(),
                      nameOf(deviceOf(cell.field()))));
        }
      }
    }
    return device.isPresent();
  }

  static void require(List<Region> regions, Accelerator device, String position) {
    regions.stream()
        .flatMap(region -> region.nodes().stream())
        .filter(node -> !node.isUniform())
        .flatMap(node -> obstacle(node, device).stream())
        .findFirst()
        .ifPresent(
            causeAndRemedy -> {
              throw new Refusal(position, causeAndRemedy);
            });
  }

  private static Optional<String> obstacle(Node node, Accelerator device) {
    if (uses(node, Type.DOUBLE) && !device.hasDoubles()) {
      return Optional.of(
          "computes with doubles, but %s has no double precision; write constants such as 0.5f and reduce with Global, or use another device"
              .formatted(device.name()));
    }
    if (uses(node, Type.FLOAT) && !MOVES.contains(node.op()) && !device.hasExactFloats()) {
      return Optional.of(
          "computes with floats, but %s drops subnormal ones or rounds them otherwise than Java; use doubles, or another device"
              .formatted(device.name()));
    }
    if (node.op() == Op.CALL
        && !Fault.of(node).equals(Optional.of(Fault.CLAMP))
        && !MathLibrary.has(node.method())) {
      return Optional.of(
          "calls %s.%s, which the library lacks on a device; write it out in plain arithmetic"
              .formatted(
                  node.method().getDeclaringClass().getSimpleName(), node.method().getName()));
    }
    return Optional.empty();
  }

  private static boolean uses(Node node, Type type) {
    return node.type() == type
        || node.operands().stream().anyMatch(operand -> operand.type() == type);
  }

  private static Optional<Accelerator> deviceOf(GridField field) {
    FieldStorage storage = GridAccess.storage(field);
    return storage.signature().onDevice()
        ? Optional.of(storage.deviceMemory().device())
        : Optional.empty();
  }

  private static String nameOf(Optional<Accelerator> device) {
    return device.map(Accelerator::name).orElse("the host");
  }
}
