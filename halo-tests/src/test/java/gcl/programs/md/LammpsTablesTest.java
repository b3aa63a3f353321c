package gcl.programs.md;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.DoubleUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tables that LAMMPS runs, made of formulas whose energy for a perfect crystal is known. */
class LammpsTablesTest {
  private static final int POINTS = 1003;
  private static final double CUTOFF = 4.9;
  private static final double DENSEST = 4;
  private static final double TOLERANCE = 1e-5;

  /** Each function of the two elements has a weight of its own, so that no other one fits. */
  enum Case {
    FIRST_OF_FS("two.eam.fs", "Cu", 0, 3.6, 1, 1, 1),
    SECOND_OF_FS("two.eam.fs", "Ni", 0, 3.6, 2, 4, 3),
    ONE_VALUE_TOO_MANY("extra.eam.alloy", "Ni", 1, 3.6, 2, 4, 3),
    EVERY_LAST_LINE_FILLED("padded.eam.alloy", "Ni", 2, 3.6, 2, 4, 3),
    DENSER_THAN_THE_TABLE("dense.eam.fs", "Ni", 0, 2.2, 2, 4, 3);

    final String file;
    final String element;
    final int surplus;
    final double lattice;
    final int embedding;
    final int density;
    final int pair;

    Case(
        String file,
        String element,
        int surplus,
        double lattice,
        int embedding,
        int density,
        int pair) {
      this.file = file;
      this.element = element;
      this.surplus = surplus;
      this.lattice = lattice;
      this.embedding = embedding;
      this.density = density;
      this.pair = pair;
    }

    boolean isFs() {
      return file.endsWith(".fs");
    }
  }

  @TempDir Path folder;

  @ParameterizedTest
  @EnumSource
  void mdStartsAtTheCrystalsEnergy(Case chosen) throws IOException {
    Outcome outcome = Gcl.inThisJvm(new MdCommand(), flags(chosen).split(" "));
    assertThat(startingEnergy(outcome)).isCloseTo(energy(chosen), within(TOLERANCE));
  }

  @Tag("slow")
  @ParameterizedTest
  @EnumSource
  void mdOnMpiStartsAtTheEnergyOfLammps(Case chosen) throws IOException {
    Gcl.assumeInstalled("mpirun");
    Gcl.assumeInstalled("lmp");
    Outcome ours = Gcl.with(("md --transport=mpi " + flags(chosen)).split(" ")).brief().run();
    String input =
        """
        units metal
        lattice fcc %s
        region box block 0 4 0 3 0 3
        create_box 1 box
        create_atoms 1 box
        pair_style %s
        pair_coeff * * %s %s
        run 0
        print "energy $(pe/atoms)"
        """
            .formatted(
                chosen.lattice,
                chosen.isFs() ? "eam/fs" : "eam/alloy",
                chosen.file,
                chosen.element);
    Files.writeString(folder.resolve("in"), input);
    String theirs = Gcl.process("lmp", "-in", "in").in(folder).run().out();
    Matcher energy = Pattern.compile("(?m)^energy (\\S+)").matcher(theirs);
    assertThat(energy.find()).as(theirs).isTrue();
    assertThat(startingEnergy(ours))
        .isCloseTo(Double.parseDouble(energy.group(1)), within(TOLERANCE));
  }

  private String flags(Case chosen) throws IOException {
    Path table = Files.writeString(folder.resolve(chosen.file), table(chosen));
    return "-e -x 4 -y 3 -z 3 -i 2 -N 2 -l %s --element=%s -p %s"
        .formatted(chosen.lattice, chosen.element, table);
  }

  private static double startingEnergy(Outcome outcome) {
    assertThat(outcome.status()).as(outcome.err()).isZero();
    return outcome
        .out()
        .lines()
        .flatMap(line -> MdReport.row(line).stream())
        .findFirst()
        .orElseThrow()
        .potential();
  }

  /** Is a parabola that turns into its tangent before the table ends. */
  private static double embedding(double rho) {
    double within = Math.min(rho, DENSEST - 1);
    return 0.01 * within * (2 * rho - within) - rho;
  }

  private static double density(double r) {
    return r < CUTOFF ? 0.2 * Math.pow(1 - r / CUTOFF, 2) : 0;
  }

  private static double pair(double r) {
    return density(r) * density(r);
  }

  /** Sums over the sites of the lattice, which lie at whole half-cells with an even sum. */
  private static double energy(Case chosen) {
    double rho = 0;
    double pairs = 0;
    for (int site = 0; site < 11 * 11 * 11; site++) {
      int i = site % 11 - 5;
      int j = site / 11 % 11 - 5;
      int k = site / 121 - 5;
      double r = chosen.lattice / 2 * Math.sqrt(i * i + j * j + k * k);
      if (r > 0 && (i + j + k) % 2 == 0) {
        rho += chosen.density * density(r);
        pairs += chosen.pair * pair(r);
      }
    }
    return chosen.embedding * embedding(rho) + pairs / 2;
  }

  private static String table(Case chosen) {
    String end = chosen.surplus == 2 ? " 0 0\n" : "\n";
    var text = new StringBuilder("made\nup\nmetals\n2 Cu Ni\n");
    text.append(
        "%d %s %1$d %s %s\n"
            .formatted(POINTS, DENSEST / (POINTS - 1), CUTOFF / (POINTS - 1), CUTOFF));
    for (int element = 0; element < 2; element++) {
      text.append("29 63.5 3.6 FCC\n");
      text.append(values(LammpsTablesTest::embedding, element + 1, DENSEST)).append(end);
      for (int other = 0; other < 2; other++) {
        if (chosen.isFs() || other == element) {
          text.append(values(LammpsTablesTest::density, 2 * element + other + 1, CUTOFF))
              .append(end);
        }
      }
    }
    for (int weight = 1; weight <= 3; weight++) {
      text.append(values(r -> r * pair(r), weight, CUTOFF));
      text.append(chosen.surplus == 1 && weight == 3 ? " 0.0\n" : end);
    }
    return text.toString();
  }

  /** Returns five values to a line. */
  private static String values(DoubleUnaryOperator function, int weight, double last) {
    return IntStream.range(0, POINTS)
        .mapToObj(
            n ->
                (n % 5 == 0 ? "\n" : " ")
                    + weight * function.applyAsDouble(n * last / (POINTS - 1)))
        .collect(joining())
        .strip();
  }
}
