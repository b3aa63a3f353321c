package gcl.internal.kernel;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import com.sun.management.ThreadMXBean;
import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Halo;
import gcl.grid.Boundary;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.stream.LongStream;
import jdk.jfr.Recording;

/**
 * The program of {@link HotKernelTest}. It records the JIT's work, and prints what its last steps
 * allocate.
 */
final class HotKernels {
  private static final int WARM_STEPS = 40_000;
  private static final int COUNTED_STEPS = 2_000;

  private HotKernels() {}

  public static void main(String[] args) throws IOException {
    try (var recording = new Recording()) {
      recording.enable("jdk.Compilation").withoutThreshold();
      recording.enable("jdk.CompilerInlining");
      recording.enable("jdk.Deoptimization");
      recording.disable("gcl.Exchange"); // an event is an allocation
      recording.start();
      World.run(1, HotKernels::run);
      recording.dump(Path.of(args[0]));
    }
  }

  private static void run(Communicator comm) {
    try (Grid grid = Grid.of(71, 11, 3).periodic(X, Y).halo(new Halo(3, 3, 1, 1, 1, 1)).open(comm);
        Mesh mesh =
            Mesh.open(
                comm,
                LongStream.range(0, 99).toArray(),
                LongStream.range(0, 33).map(n -> 98 - 3 * n).toArray())) {
      FieldSpec inArray = grid.field("array");
      HaloExchange forward =
          HaloExchange.plan(
              grid.doubles("wide"),
              grid.field("narrow").halo(1).floats(),
              grid.field("walled").boundary(Z, Boundary.fixed(1)).doubles(),
              inArray.in(new double[(int) inArray.layout().length()]).doubles());
      HaloExchange reverse = HaloExchange.plan(mesh.doubles("listed")).reverse(Reduction.SUM);
      steps(WARM_STEPS, forward, reverse);
      var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
      long least = Long.MAX_VALUE; // compiling allocates now and then
      for (int batch = 0; batch < 5; batch++) {
        long before = threads.getCurrentThreadAllocatedBytes();
        steps(COUNTED_STEPS, forward, reverse);
        least = Math.min(least, threads.getCurrentThreadAllocatedBytes() - before);
      }
      System.out.println(least + " bytes");
    }
  }

  private static void steps(int count, HaloExchange forward, HaloExchange reverse) {
    for (int step = 0; step < count; step++) {
      forward.exchange();
      reverse.exchange();
    }
  }
}
