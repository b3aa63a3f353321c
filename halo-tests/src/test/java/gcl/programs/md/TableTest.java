package gcl.programs.md;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.within;

import gcl.launch.flags.FlagParser;
import gcl.programs.md.EamForces.RadialTerms;
import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.Element;
import gcl.programs.md.PotentialChoice.BuiltInCopper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TableTest {
  private static final String FUNCFL =
      """
      a made-up metal
      29 63.5 3.6 FCC
      3 0.5 4 2.0 6.0
      0.0 -1.0E+00 -1.5
      4.0 2.0 1.0E-01 0.0
      9.0 3.0 1.0 2.5E-100
      """;

  private static final String SETFL =
      """
      two made-up metals

      (the line above is a comment too)
      2 Ni Cu
      3 0.5 3 2.0 4.0
      28 58.7 3.5 fcc
      1 2 3
      4 5 6
      29 63.5 3.6 fcc
      7 8 9
      10 11 12
      0 20 24
      0 30 36
      0 40 48
      """;

  private static final String FS =
      SETFL.replace("4 5 6\n", "4 5 6\n50 51 52\n").replace("7 8 9\n", "7 8 9\n60 61 62\n");

  @TempDir Path folder;

  @Test
  void funcflHoldsFThenZThenRho() throws IOException {
    Eam eam = read(TableFormat.FUNCFL, FUNCFL);
    assertThat(eam.element()).isEqualTo(new Element(63.5, 3.6, "FCC"));
    assertThat(eam.cutoff()).isEqualTo(6);
    assertThat(eam.embedding().value(0.5)).isEqualTo(-1);
    assertThat(eam.density().value(2)).isEqualTo(3);
    double unit = 27.21138505 * 0.52917721092;
    assertThat(eam.pair().value(2)).isCloseTo(unit * 2, within(1e-12));
    assertThat(eam.pair().value(0)).isCloseTo(unit * (4 - 0.0025), within(1e-12));
  }

  @Test
  void setflGivesCopperOrTheElementNamed() throws IOException {
    Eam copper = read(TableFormat.SETFL, SETFL);
    assertThat(copper.embedding().value(0.5)).isEqualTo(8);
    assertThat(copper.density().value(2)).isEqualTo(11);
    assertThat(copper.pair().value(2)).isEqualTo(20);
    Eam nickel = TableFormat.SETFL.read(folder.resolve("table"), Optional.of("ni"));
    assertThat(nickel.element().amu()).isEqualTo(58.7);
    assertThat(nickel.pair().value(4)).isEqualTo(6);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> TableFormat.SETFL.read(folder.resolve("table"), Optional.of("Fe")))
        .withMessageEndingWith("table:4: the table has no Fe; set --element to one of Ni, Cu");
  }

  @Test
  void theSpellingDoesNotMatter() throws IOException {
    int expected = read(TableFormat.FUNCFL, FUNCFL).fingerprint();
    int header = FUNCFL.indexOf("0.0 ");
    String head = FUNCFL.substring(0, header);
    String values = FUNCFL.substring(header);
    for (String text :
        List.of(
            FUNCFL.replace("\n", "\r\n"),
            FUNCFL.replace('\n', '\r'),
            "\uFEFF" + FUNCFL.strip(),
            FUNCFL.replace(" ", "\t "),
            head.replace("0.5", "5D-1") + values.replace('E', 'D'),
            head + values.replace('E', 'd'),
            head + values.replace("E-100", "-100"),
            head + values.replace(' ', '\n'),
            head + values.replace('\n', ' '),
            head + values.replace("\n", " # a remark\n\n"))) {
      assertThat(read(TableFormat.FUNCFL, text).fingerprint()).as(text).isEqualTo(expected);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "' 2.5E-100' | ''          | 6: the file ends after 3 of the 4 values of rho(r)",
        "2.5E-100    | 2.5;7       | 7: \"7\" follows the last value",
        "1.0E-01     | 1,0         | 5: value 3 of Z(r) is \"1,0\"",
        "-1.5        | NaN         | 4: value 3 of F(rho) is \"NaN\"",
        "-1.5        | 1f          | 4: value 3 of F(rho) is \"1f\"",
        "-1.5        | 1e999       | 4: value 3 of F(rho) is \"1e999\"",
        "3 0.5       | 999999999 1 | 6: the file ends after 11 of the 999999999 values",
        "3 0.5       | 2 0.5       | 3: the number of densities is \"2\", not a whole number",
        "0.5         | 0           | 3: the step in density is \"0\", not a number above 0",
        "6.0         | 60          | 3: the cutoff of 60.0 lies beyond",
        "63.5        | -1          | 2: the mass is \"-1\"",
        "FCC         | ''          | 3: the lattice's type is \"3\", not a word"
      })
  void aFaultIsPlaced(String good, String bad, String message) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(TableFormat.FUNCFL, FUNCFL.replace(good, bad.replace(';', '\n'))))
        .withMessageStartingWith(folder.resolve("table") + ":" + message);
  }

  @Test
  void aFileThatIsCutAtAnyWordIsRefused() {
    for (int end = SETFL.lastIndexOf(' '); end >= 0; end--) {
      String start = SETFL.substring(0, end);
      assertThatIllegalArgumentException()
          .isThrownBy(() -> read(TableFormat.SETFL, start))
          .withMessageMatching(".*table:\\d+: .*");
    }
  }

  @Test
  void theOtherFormatIsSuggested() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(TableFormat.FUNCFL, SETFL))
        .withMessageEndingWith("say -t setfl or -t fs");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(TableFormat.SETFL, FUNCFL))
        .withMessageEndingWith("say -t funcfl or -t fs");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(TableFormat.SETFL, FS))
        .withMessageEndingWith("say -t funcfl or -t fs");
  }

  @Test
  void fsGivesTheDensityBetweenAtomsOfTheOneElement() throws IOException {
    int copper = read(TableFormat.SETFL, SETFL).fingerprint();
    assertThat(read(TableFormat.FS, FS).fingerprint()).isEqualTo(copper);
    Eam nickel = TableFormat.FS.read(folder.resolve("table"), Optional.of("Ni"));
    assertThat(nickel.density().value(2)).isEqualTo(5);
  }

  @Test
  void valuesAfterAFunctionsLastAreSkippedUnlessOneLiesWithinIt() throws IOException {
    int expected = read(TableFormat.FUNCFL, FUNCFL).fingerprint();
    String padded = FUNCFL.replace("-1.5", "-1.5 0 0").replace("E-100", "E-100 0");
    assertThat(read(TableFormat.FUNCFL, padded).fingerprint()).isEqualTo(expected);
    String stray = FUNCFL.replace("9.0 3.0 1.0 ", "9.0\n3. 0\n1.0 ");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> read(TableFormat.FUNCFL, stray))
        .withMessageContaining("follows the last value");
  }

  @Test
  void theVariableComesBeforeThePackage() throws IOException {
    Files.writeString(folder.resolve("Cu_u6.eam"), FUNCFL);
    var arguments = new FlagParser(MdFlags.ALL).parse(List.of("-e"));
    var choice = PotentialChoice.of(arguments, Map.of("LAMMPS_POTENTIALS", folder.toString()));
    assertThat(choice.potential().cutoff()).isEqualTo(6);
  }

  @Test
  void aTableIsAParabolaAndRepeatsItsEnds() {
    var table = new Table(new double[] {0, 1, 4, 9, 16}, 0.5);
    assertThat(table.value(0.75)).isEqualTo(2.25);
    assertThat(table.slope(0.75)).isEqualTo(6);
    assertThat(table.slope(0)).isEqualTo(1);
    assertThat(table.value(1e300)).isEqualTo(16);
    assertThat(table.slope(2.5)).isZero();
  }

  @Test
  void theTunedTermsAreTheTables() throws IOException {
    var random = new SplittableRandom(7);
    Eam coarse = read(TableFormat.FUNCFL, FUNCFL.replace("6.0", "9.9"));
    for (Eam eam : List.of(BuiltInCopper.potential(), coarse)) {
      var terms = new RadialTerms(eam);
      for (int n = 0; n < 1000; n++) {
        double r = n == 0 ? eam.cutoff() : random.nextDouble(1.5, eam.cutoff());
        double slope = eam.pair().slope(r) - 0.3 * eam.density().slope(r);
        assertThat(terms.density(r)).isCloseTo(eam.density().value(r), within(1e-12));
        assertThat(terms.slopeOverDistance(r, -0.3)).isCloseTo(slope / r, within(1e-12));
      }
    }
  }

  private Eam read(TableFormat format, String text) throws IOException {
    return format.read(Files.writeString(folder.resolve("table"), text), Optional.empty());
  }
}
