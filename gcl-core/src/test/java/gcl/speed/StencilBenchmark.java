package gcl.speed;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import gcl.geometry.Box;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Settings;
import gcl.internal.transport.threads.ThreadJob;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Stencils through a field's accessors, beside the same loops on a plain array. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(value = 1, jvmArgsAppend = "--enable-native-access=ALL-UNNAMED")
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class StencilBenchmark {
  @Param("128")
  public int n;

  /** Whether other code has first used confined, shared and heap segments. */
  @Param({"false", "true"})
  public boolean polluted;

  private Box box;
  private DoubleField u;
  private DoubleField next;
  private double[] plain;
  private double[] plainNext;

  @Setup
  public void setUp() {
    Grid grid = Grid.of(n, n, n).halo(1).open(Jobs.join(ThreadJob.alone(), Settings.DEFAULTS));
    if (polluted) {
      pollute(grid);
    }
    box = grid.owned();
    u = grid.doubles("u");
    next = grid.doubles("next");
    plain = new double[(int) u.layout().length()];
    plainNext = new double[plain.length];
    box.forEach((i, j, k) -> u.set(i, j, k, i + j + k));
    box.forEach((i, j, k) -> plain[(int) u.layout().index(i, j, k)] = i + j + k);
  }

  @Benchmark
  public void field7() {
    star(u, next, box);
  }

  @Benchmark
  public void array7() {
    star(plain, plainNext, n);
  }

  @Benchmark
  public void field27() {
    cube(u, next, box);
  }

  @Benchmark
  public void array27() {
    cube(plain, plainNext, n);
  }

  private static void star(DoubleField u, DoubleField next, Box box) {
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          double x = u.get(i - 1, j, k) + u.get(i + 1, j, k);
          double y = u.get(i, j - 1, k) + u.get(i, j + 1, k);
          double z = u.get(i, j, k - 1) + u.get(i, j, k + 1);
          next.set(i, j, k, 0.25 * u.get(i, j, k) + 0.125 * (x + y + z));
        }
      }
    }
  }

  private static void star(double[] u, double[] next, int n) {
    int row = n + 2;
    int plane = row * row;
    for (int k = 1; k <= n; k++) {
      for (int j = 1; j <= n; j++) {
        for (int i = 1; i <= n; i++) {
          int at = k * plane + j * row + i;
          double x = u[at - 1] + u[at + 1];
          double y = u[at - row] + u[at + row];
          double z = u[at - plane] + u[at + plane];
          next[at] = 0.25 * u[at] + 0.125 * (x + y + z);
        }
      }
    }
  }

  private static void cube(DoubleField u, DoubleField next, Box box) {
    for (int k = box.z0(); k < box.z1(); k++) {
      for (int j = box.y0(); j < box.y1(); j++) {
        for (int i = box.x0(); i < box.x1(); i++) {
          double faces =
              u.get(i, j, k - 1)
                  + u.get(i, j - 1, k)
                  + u.get(i - 1, j, k)
                  + u.get(i + 1, j, k)
                  + u.get(i, j + 1, k)
                  + u.get(i, j, k + 1);
          double edges =
              u.get(i, j - 1, k - 1)
                  + u.get(i - 1, j, k - 1)
                  + u.get(i + 1, j, k - 1)
                  + u.get(i, j + 1, k - 1)
                  + u.get(i - 1, j - 1, k)
                  + u.get(i + 1, j - 1, k)
                  + u.get(i - 1, j + 1, k)
                  + u.get(i + 1, j + 1, k)
                  + u.get(i, j - 1, k + 1)
                  + u.get(i - 1, j, k + 1)
                  + u.get(i + 1, j, k + 1)
                  + u.get(i, j + 1, k + 1);
          double corners =
              u.get(i - 1, j - 1, k - 1)
                  + u.get(i + 1, j - 1, k - 1)
                  + u.get(i - 1, j + 1, k - 1)
                  + u.get(i + 1, j + 1, k - 1)
                  + u.get(i - 1, j - 1, k + 1)
                  + u.get(i + 1, j - 1, k + 1)
                  + u.get(i - 1, j + 1, k + 1)
                  + u.get(i + 1, j + 1, k + 1);
          next.set(i, j, k, (8 * u.get(i, j, k) + 4 * faces + 2 * edges + corners) / 64);
        }
      }
    }
  }

  private static void cube(double[] u, double[] next, int n) {
    int row = n + 2;
    int plane = row * row;
    for (int k = 1; k <= n; k++) {
      for (int j = 1; j <= n; j++) {
        for (int i = 1; i <= n; i++) {
          int at = k * plane + j * row + i;
          double faces =
              u[at - plane] + u[at - row] + u[at - 1] + u[at + 1] + u[at + row] + u[at + plane];
          double edges =
              u[at - plane - row]
                  + u[at - plane - 1]
                  + u[at - plane + 1]
                  + u[at - plane + row]
                  + u[at - row - 1]
                  + u[at - row + 1]
                  + u[at + row - 1]
                  + u[at + row + 1]
                  + u[at + plane - row]
                  + u[at + plane - 1]
                  + u[at + plane + 1]
                  + u[at + plane + row];
          double corners =
              u[at - plane - row - 1]
                  + u[at - plane - row + 1]
                  + u[at - plane + row - 1]
                  + u[at - plane + row + 1]
                  + u[at + plane - row - 1]
                  + u[at + plane - row + 1]
                  + u[at + plane + row - 1]
                  + u[at + plane + row + 1];
          next[at] = (8 * u[at] + 4 * faces + 2 * edges + corners) / 64;
        }
      }
    }
  }

  private static void pollute(Grid grid) {
    try (Arena confined = Arena.ofConfined();
        Arena shared = Arena.ofShared()) {
      long length = grid.field("other").layout().length();
      for (MemorySegment segment :
          List.of(
              confined.allocate(JAVA_DOUBLE, length),
              shared.allocate(JAVA_DOUBLE, length),
              MemorySegment.ofArray(new double[(int) length]))) {
        for (long at = 0; at < length; at++) {
          segment.setAtIndex(JAVA_DOUBLE, at, segment.getAtIndex(JAVA_DOUBLE_UNALIGNED, at) + 1);
        }
        try (DoubleField other = grid.field("other").in(segment).doubles()) {
          grid.owned().forEach((i, j, k) -> other.set(i, j, k, other.get(i, j, k) + 1));
        }
      }
    }
  }
}
