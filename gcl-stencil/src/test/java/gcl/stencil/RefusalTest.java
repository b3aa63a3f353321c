package gcl.stencil;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.junit.jupiter.api.Assertions.assertThrows;

import gcl.World;
import gcl.geometry.Halo;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Each refusal names a cause, a remedy, and the line that is marked here as the culprit. */
class RefusalTest {
  private static final Path SOURCE =
      Path.of(
          System.getProperty("tests.root"),
          "gcl-stencil/src/test/java/gcl/stencil/RefusalTest.java");
  private static final Pattern PLACE = Pattern.compile("RefusalTest\\.java:(\\d+)");

  private final World world = World.join();
  private final Grid grid =
      Grid.of(7, 5, 3).periodic(X).halo(Halo.of(1, 1, 0)).open(world.communicator());
  private final DoubleField u = grid.doubles("u");
  private final DoubleField v = grid.doubles("v");
  private double total;

  @AfterEach
  void close() {
    grid.close();
    world.close();
  }

  private static void assertRefused(Stencil.Body body, String... words) {
    assertRefusedAtCulprit(() -> Stencil.of(body), words);
  }

  private static void assertRefusedAtCulprit(Executable making, String... words) {
    String message = assertThrows(IllegalArgumentException.class, making).getMessage();
    assertThat(message).contains(words);
    Matcher place = PLACE.matcher(message);
    assertThat(place.find()).as("a file and line in: %s", message).isTrue();
    assertThat(sourceLine(Integer.parseInt(place.group(1)))).as(message).endsWith("// culprit");
  }

  private static String sourceLine(int number) {
    try {
      return Files.readAllLines(SOURCE).get(number - 1);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Test
  void aCallIntoTheJdk() {
    assertRefused(
        (i, j, k) -> {
          long now = System.nanoTime(); // culprit
          v.set(i, j, k, (double) now);
        },
        "nanoTime",
        "before");
  }

  @Test
  void randomNumbersAlthoughTheyAreInMath() {
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, Math.random()); // culprit
        },
        "random");
  }

  @Test
  void aLambdaThatIsNotSerializable() {
    DoubleUnaryOperator twice = x -> 2 * x;
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, twice.applyAsDouble(u.get(i, j, k))); // culprit
        },
        "lambda",
        "Serializable");
  }

  @Test
  void aChangeToAVariableOutside() {
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, 1);
          total += u.get(i, j, k); // culprit
        },
        "total",
        "Stencil.sum");
    assertThat(total).isZero();
  }

  @Test
  void aChangeToAnArrayOutside() {
    double[] last = {7};
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, 1);
          last[0] = u.get(i, j, k); // culprit
        },
        "array",
        "field");
    assertThat(last).containsExactly(7);
  }

  @Test
  void printing() {
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, 1);
          System.out.println(i); // culprit
        },
        "prints",
        "plain loop");
  }

  @Test
  void throwing() {
    assertRefused(
        (i, j, k) -> {
          if (u.get(i, j, k) < 0) {
            throw new IllegalStateException("negative"); // culprit
          }
          v.set(i, j, k, 1);
        },
        "throws",
        "before the run");
  }

  @Test
  void aFieldsIndexThatDependsOnData() {
    assertRefused(
        (i, j, k) -> {
          int upwind = u.get(i, j, k) > 0 ? i - 1 : i + 1;
          v.set(i, j, k, u.get(upwind, j, k)); // culprit
        },
        "index",
        "data",
        "choose");
  }

  @Test
  void aTablesIndexThatDependsOnData() {
    double[] table = new double[4];
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, table[(int) u.get(i, j, k)]); // culprit
        },
        "index",
        "data",
        "choose");
  }

  @Test
  void aLoopWhoseEndDependsOnData() {
    assertRefused(
        (i, j, k) -> {
          double x = u.get(i, j, k);
          while (x > 1) { // culprit
            x /= 2; // culprit
          }
          v.set(i, j, k, x);
        },
        "loop",
        "constant bound",
        "break");
  }

  @Test
  void aReadBeyondTheHalo() {
    assertRefused(
        (i, j, k) -> {
          double near = u.get(i + 1, j, k);
          double far = u.get(i + 2, j, k); // culprit
          v.set(i, j, k, near + far);
        },
        "\"u\"",
        "halo",
        "within");
  }

  @Test
  void aReadBeyondTheHaloThatItsGuardMisses() {
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, k == 0 ? 0 : u.get(i, j, k - 2)); // culprit
        },
        "\"u\"",
        "halo",
        "within");
  }

  @Test
  void aReadOfACellBesideTheLastFace() {
    DoubleField faces = grid.field("faces").staggered(Z).doubles();
    assertRefused(
        (i, j, k) -> {
          faces.set(i, j, k, u.get(i, j, k)); // culprit
        },
        "\"u\"",
        "within");
  }

  @Test
  void aReadOutsideATable() {
    double[] dz = new double[3];
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, dz[k + 1]); // culprit
        },
        "table",
        "within");
  }

  @Test
  void aComponentThatTheFieldLacks() {
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, u.get(i, j, k, 1)); // culprit
        },
        "\"u\"",
        "component");
  }

  @Test
  void anAccessorThatLeavesOutAnAxis() {
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, u.get(i, j)); // culprit
        },
        "\"u\"");
  }

  private double farBelow(int i, int j, int k) {
    return u.get(i, j - 2, k); // culprit
  }

  @Test
  void theLineIsThatInTheMethodWhichWasInlined() {
    assertRefused((i, j, k) -> v.set(i, j, k, farBelow(i, j, k)), "\"u\"");
  }

  @Test
  void aWriteToANeighbour() {
    assertRefused(
        (i, j, k) -> {
          v.set(i + 1, j, k, u.get(i, j, k)); // culprit
        },
        "\"v\"",
        "(i, j, k)",
        "neighbours");
  }

  @Test
  void aWriteWithTheIndicesExchanged() {
    assertRefused(
        (i, j, k) -> {
          v.set(j, i, k, u.get(i, j, k)); // culprit
        },
        "\"v\"",
        "(i, j, k)");
  }

  @Test
  void aReadOfAnOutputAtAnotherCell() {
    assertRefused(
        (i, j, k) -> {
          u.set(i, j, k, u.get(i - 1, j, k)); // culprit
        },
        "\"u\"",
        "swap",
        "sweep");
  }

  @Test
  void aReadOfAFixedLevelOfAnOutput() {
    assertRefused(
        (i, j, k) -> {
          u.set(i, j, k, 1);
          v.set(i, j, k, u.get(i, j, 0)); // culprit
        },
        "\"u\"",
        "swap",
        "sweep");
  }

  @Test
  void aTryBlock() {
    assertRefused(
        (i, j, k) -> {
          try {
            v.set(i, j, k, 7 % i); // culprit
          } catch (ArithmeticException e) {
            v.set(i, j, k, 0);
          }
        },
        "try");
  }

  @Test
  void aSweepThatReadsAnotherColumnOfItsOutput() {
    Stencil.Body body =
        (i, j, k) -> {
          u.set(i, j, k, u.get(i - 1, j, k)); // culprit
        };
    assertRefusedAtCulprit(() -> Stencil.up(Z).of(body), "\"u\"", "swap");
  }

  @Test
  void aColumnsTotalWithoutASweep() {
    DoubleField depth = grid.field("depth").axes(X, Y).doubles();
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, 1);
          depth.set(i, j, depth.get(i, j) + u.get(i, j, k)); // culprit
        },
        "\"depth\"");
  }

  @Test
  void aReductionThatWrites() {
    Stencil.Expression term =
        (i, j, k) -> {
          v.set(i, j, k, 1); // culprit
          return u.get(i, j, k);
        };
    assertRefusedAtCulprit(() -> Stencil.sum(term), "\"v\"");
  }

  @Test
  void anOutputInTheMemoryOfAnInput() {
    double[] memory = new double[(int) u.layout().length()];
    DoubleField a = grid.field("a").in(memory).doubles();
    DoubleField b = grid.field("b").in(memory).doubles();
    Stencil.Body body = (i, j, k) -> a.set(i, j, k, b.get(i - 1, j, k));
    assertRefusedAtCulprit(
        () -> Stencil.of(body), // culprit
        "\"a\"",
        "\"b\"",
        "memory");
  }

  @Test
  void anOutputInTheMemoryOfATable() {
    double[] memory = new double[(int) u.layout().length()];
    DoubleField a = grid.field("a").in(memory).doubles();
    Stencil.Body body = (i, j, k) -> a.set(i, j, k, memory[i]);
    assertRefusedAtCulprit(
        () -> Stencil.of(body), // culprit
        "\"a\"",
        "memory");
  }

  @Test
  void aFieldOfAMesh() {
    try (Mesh mesh = Mesh.open(world.communicator(), new long[] {0, 1, 2}, new long[0])) {
      DoubleField q = mesh.doubles("q");
      assertRefused(
          (i, _, _) -> {
            q.set(i, 1); // culprit
          },
          "\"q\"",
          "mesh",
          "plain loop");
    }
  }

  private static double halved(double x) {
    return x < 1 ? x : halved(x / 2); // culprit
  }

  @Test
  void aRecursionWhoseEndDependsOnData() {
    assertRefused((i, j, k) -> v.set(i, j, k, halved(u.get(i, j, k))), "recursion", "constant");
  }

  @Test
  void aBodyOfTooManyOperations() {
    assertThatIllegalArgumentException()
        .isThrownBy(
            () ->
                Stencil.of(
                    (i, j, k) -> {
                      double x = u.get(i, j, k);
                      for (int n = 0; n < 15_000; n++) {
                        x = x * x + 0.1;
                      }
                      v.set(i, j, k, x);
                    }))
        .withMessageContaining("RefusalTest.java:")
        .withMessageMatching("(?s).*20,?000.*");
  }

  @Test
  void anOutputInTheMemoryOfARowOfATable() {
    double[] memory = new double[(int) u.layout().length()];
    double[][] rows = {new double[memory.length], memory};
    DoubleField a = grid.field("a").in(memory).doubles();
    Stencil.Body body = (i, j, k) -> a.set(i, j, k, rows[k & 1][i]);
    assertRefusedAtCulprit(
        () -> Stencil.of(body), // culprit
        "\"a\"",
        "memory");
  }

  @Test
  void aNumberThatIsNoWrapper() {
    Number half = new BigDecimal("0.5");
    assertRefused(
        (i, j, k) -> {
          v.set(i, j, k, half.doubleValue()); // culprit
        },
        "BigDecimal");
  }

  @Test
  void moreTestsOfIndicesThanThereAreRegions() {
    try (Grid large = Grid.of(13, 14, 15).open(world.communicator())) {
      DoubleField from = large.doubles("from");
      DoubleField to = large.doubles("to");
      assertThatIllegalArgumentException()
          .isThrownBy(
              () ->
                  Stencil.of(
                      (i, j, k) -> {
                        double sum = 0;
                        for (int d = 1; d <= 11; d++) {
                          sum +=
                              from.get(Math.max(i - d, 0), Math.max(j - d, 0), Math.max(k - d, 0));
                        }
                        to.set(i, j, k, sum);
                      }))
          .withMessageContaining("1024 regions");
    }
  }
}
