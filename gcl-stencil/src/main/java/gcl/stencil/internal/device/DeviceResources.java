package gcl.stencil.internal.device;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.Points;
import gcl.grid.Grid;
import gcl.internal.field.GridAccess;
import gcl.internal.field.GridState;
import gcl.internal.plan.Components;
import gcl.internal.plan.StridedView;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.DeviceReducer.Operand;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the stencils of one grid keep on its device. It is freed with the grid. */
final class DeviceResources {
  private record Allocation(WeakReference<Object> owner, DeviceMemory memory) {}

  final Accelerator device;

  private final List<Allocation> allocations = new ArrayList<>();
  private @Nullable DeviceMemory terms;
  private int termCapacity;

  private DeviceResources(GridState grid) {
    device = grid.device().orElseThrow();
    grid.own(this, () -> free(_ -> true));
  }

  static DeviceResources of(Grid grid) {
    GridState state = GridAccess.state(grid);
    return state.attachment(DeviceResources.class, () -> new DeviceResources(state));
  }

  /**
   * Returns zeroed words in place of any that an owner had. A stencil is never closed, so this also
   * frees those of owners that the collector has taken.
   */
  DeviceMemory allocate(Object owner, int words) {
    free(other -> other.refersTo(null) || other.refersTo(owner));
    DeviceMemory memory = device.allocate("a stencil", ScalarType.LONG, layout(words));
    allocations.add(new Allocation(new WeakReference<>(owner), memory));
    return memory;
  }

  /** Returns room for so many terms of a reduction, whose contents hold until the next call. */
  Operand terms(int count) {
    if (terms == null || count > termCapacity) {
      free(other -> other.refersTo(this));
      terms = null; // in case the device has no room
      terms = device.allocate("a reduction", ScalarType.DOUBLE, layout(count));
      allocations.add(new Allocation(new WeakReference<>(this), terms));
      termCapacity = count;
    }
    Layout layout = layout(count);
    return new Operand(
        terms, StridedView.of(layout, layout.owned(), layout.axes(), Components.ALL));
  }

  private void free(Predicate<WeakReference<Object>> owners) {
    for (Allocation allocation : List.copyOf(allocations)) {
      if (owners.test(allocation.owner)) {
        allocations.remove(allocation);
        allocation.memory.close();
      }
    }
  }

  private static Layout layout(int values) {
    return new Layout(
        Box.of(values, 1, 1), Halo.NONE, Halo.NONE, List.of(Axis.X), Points.CENTRES, 1);
  }
}
