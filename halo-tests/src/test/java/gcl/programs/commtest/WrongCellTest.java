package gcl.programs.commtest;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Box;
import gcl.programs.Gcl.Outcome;
import gcl.programs.commtest.TracerExchange.Scheme;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Spoils a cell after an exchange, and expects CommTest to notice. Rank 1 owns 0..4 by 4..6. */
class WrongCellTest {
  private static final String FLAGS = "-a 2 -b 2 --ie 15 --je 13 --lperi_y --nbl_exchg 2";

  @TempDir Path folder;

  private static double get(Tracer tracer, int i, int j, int k) {
    double[] cell = new double[1];
    tracer.readRow(i, j, k, cell);
    return cell[0];
  }

  private static void set(Tracer tracer, int i, int j, int k, double value) {
    tracer.writeRow(i, j, k, new double[] {value});
  }

  private Outcome run(Scheme faulty, Consumer<Tracer> damage, String... more) {
    RankRun.Fault fault =
        (scheme, rank, tracers) -> {
          if (scheme == faulty && rank == 1) {
            damage.accept(tracers.getLast());
          }
        };
    return CommTestTest.run(new CommTest(fault, folder.resolve("wrong.svg")), FLAGS, more);
  }

  @Test
  void aWrongCellOfTheCubedSphereIsNamedWithItsTile() throws IOException {
    RankRun.Fault fault = (_, _, tracers) -> set(tracers.getFirst(), -1, 0, 0, 0.5);
    Path picture = folder.resolve("wrong.svg");
    Outcome outcome = CommTestTest.run(new CommTest(fault, picture), "--cubed-sphere --ie 10 -n 2");

    // Its owner is (3, 3) of tile 4, whose number is 6 + 10 * (6 + 10 * 2 * 4).
    assertThat(outcome.err())
        .contains("rank 0, tracer 0, ghost (3, 4, 1) of tile 0: expected 866, found 0.5");
    assertThat(Files.readString(picture)).contains("#d7191c\"><title>rank 1: i 3 - 3, j 4 - 4<");
  }

  @Test
  void aWrongCornerIsNamedAndDrawn() throws IOException {
    Path json = folder.resolve("out.json");
    Outcome outcome = run(Scheme.GCL, tracer -> set(tracer, 5, 7, 1, 0.5), "--json=" + json);

    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).contains("ID: 0 validated", "ID: 1 FAILED", "ID: 2 validated");
    // Its owner is the periodic image (8, 3, 1) of tracer 1: 8 + 15 * (3 + 13 * (1 + 2 * 1)).
    assertThat(outcome.err())
        .contains("GCL: rank 1, tracer 1, ghost (9, 11, 2): expected 638, found 0.5", "wrong.svg");
    assertThat(Files.readString(json)).startsWith("{\n  \"validated\": false");
    assertThat(Files.readString(folder.resolve("wrong.svg")))
        .contains("fill=\"#d7191c\"><title>rank 1: i 9 - 9, j 11 - 11</title>");
  }

  @ParameterizedTest
  @CsvSource({
    "2, 5, 'owned cell (6, 9, 1)'",
    "7, 5, 'ghost (11, 9, 1)'", // allocated, but beyond the exchanged lines
    "-1, 3, 'ghost (3, 7, 1)'", // a corner with no owner
  })
  void aCellThatShouldStayIsChecked(int i, int j, String cell) {
    Outcome outcome =
        run(
            Scheme.FORTRAN,
            tracer -> set(tracer, i, j, 0, get(tracer, i, j, 1)),
            "--disable-GCL",
            "--disable-validation-report");
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.err()).contains("FORTRAN: rank 1, tracer 1, " + cell);
    assertThat(folder).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource({"--precision=single", "--random"})
  void aGhostFromTheStepBeforeIsWrong(String flag) {
    var first = new AtomicReference<Double>();
    Consumer<Tracer> stale =
        tracer -> {
          first.compareAndSet(null, get(tracer, 5, 5, 0));
          set(tracer, 5, 5, 0, first.get());
        };
    Outcome outcome = run(Scheme.GCL, stale, "--disable-Fortran", flag);
    assertThat(outcome.status()).isEqualTo(1);
    assertThat(outcome.out()).contains("ID: 1 FAILED with 1 wrong cell\n");
  }

  @Test
  void neighbouringColumnsBecomeOneMark() {
    var columns = new BitSet();
    columns.set(3, 7); // the end of the first row, and the start of the second
    columns.set(10, 12);
    assertThat(Picture.marks(new Box(-1, 4, 2, 5, 0, 1), columns))
        .containsExactly(new Box(2, 4, 2, 3, 0, 1), new Box(-1, 1, 3, 5, 0, 1));
  }
}
