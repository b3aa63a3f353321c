package gcl.programs.bench.stencil;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.grid.Grid;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A kernel at one size.
 *
 * @param kind what {@code --workload} calls it, and the name of its C file
 * @param name that of its row
 */
record KernelWorkload(
    String kind, String name, Box cells, Halo halo, Function<KernelFields, TimedKernel> kernel) {
  /**
   * Returns each kernel in cache, with up to 2.6 MB of fields, and in memory, with 130 to 310 MB.
   */
  static List<KernelWorkload> all() {
    Halo horizontal = Halo.of(2, 2, 0);
    return Stream.of(
            both("heat", Box.of(128, 32, 16), Box.of(256, 256, 128), Halo.of(1), HeatKernel::new),
            both("hdiff", Box.of(128, 32, 16), Box.of(256, 256, 80), horizontal, HdiffKernel::new),
            both("wave", Box.of(128, 16, 16), Box.of(256, 256, 128), Halo.of(4), WaveKernel::new),
            both("lbm", Box.of(128, 6, 6), Box.of(128, 64, 64), Halo.of(1), LbmKernel::new),
            both("column", Box.of(128, 8, 32), Box.of(256, 256, 80), horizontal, ColumnKernel::new))
        .flatMap(List::stream)
        .toList();
  }

  /** Returns each kernel once, on a cube. */
  static List<KernelWorkload> all(int size) {
    Map<String, KernelWorkload> byKind = new LinkedHashMap<>();
    Box cube = Box.of(size, size, size);
    for (KernelWorkload each : all()) {
      byKind.put(each.kind, new KernelWorkload(each.kind, each.kind, cube, each.halo, each.kernel));
    }
    return List.copyOf(byKind.values());
  }

  Grid open(Communicator comm) {
    return Grid.of(cells.x1(), cells.y1(), cells.z1()).halo(halo).open(comm);
  }

  /** Returns the compiler's flags that give {@code kernel.h} the sizes. */
  List<String> macros() {
    return Stream.of(Axis.values())
        .flatMap(
            axis ->
                Stream.of(
                    "-DN" + axis.name() + "=" + cells.size(axis),
                    "-DH" + axis.name() + "=" + halo.minus(axis)))
        .toList();
  }

  private static List<KernelWorkload> both(
      String kind, Box small, Box large, Halo halo, Function<KernelFields, TimedKernel> kernel) {
    return List.of(
        new KernelWorkload(kind, kind + ", in cache", small, halo, kernel),
        new KernelWorkload(kind, kind + ", in memory", large, halo, kernel));
  }
}
