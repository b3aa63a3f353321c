package gcl.programs.md;

import gcl.programs.md.Potential.Eam;
import gcl.programs.md.Potential.Element;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** DYNAMO's formats for embedded-atom potentials. */
enum TableFormat {
  /** One element: F(rho), an effective charge Z(r), and rho(r). */
  FUNCFL,

  /** Any number of elements: F(rho) and rho(r) of each, then r phi(r) of each pair. */
  SETFL,

  /** Finnis and Sinclair's setfl, in which an element has a rho(r) for each element. */
  FS;

  /** A parabola needs three points. */
  private static final int FEWEST_VALUES = 3;

  /** The line that says where the functions are tabulated. */
  private record Sampling(int densities, double dRho, int distances, double dR, double cutoff) {
    static Sampling read(TableText text) {
      var sampling =
          new Sampling(
              text.count("the number of densities", FEWEST_VALUES),
              text.positive("the step in density"),
              text.count("the number of distances", FEWEST_VALUES),
              text.positive("the step in distance"),
              text.positive("the cutoff"));
      // Many tables stop one step short of their cutoff, give or take a rounding.
      if (sampling.cutoff > (sampling.distances + 1.0) * sampling.dR) {
        throw text.error(
            "the cutoff of %s lies beyond the %d distances %s apart; correct one of the three"
                .formatted(sampling.cutoff, sampling.distances, sampling.dR));
      }
      return sampling;
    }

    Eam potential(String name, Species species, double[] pairTimesDistance) {
      var pair = new double[distances];
      for (int i = 1; i < distances; i++) {
        pair[i] = pairTimesDistance[i] / (i * dR);
      }
      pair[0] = 2 * pair[1] - pair[2];
      return new Eam(
          name,
          species.element,
          cutoff,
          new Table(pair, dR),
          new Table(species.density, dR),
          new Table(species.embedding, dRho).extrapolated());
    }
  }

  @SuppressWarnings("ArrayRecordComponent") // never compared
  private record Species(Element element, double[] embedding, double[] density) {}

  /** Returns the format that LAMMPS's convention gives to a file's name. */
  static TableFormat ofName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    return lower.endsWith(".alloy") ? SETFL : lower.endsWith(".fs") ? FS : FUNCFL;
  }

  /**
   * Reads a file. Of several elements it takes the one named, or else copper. CoMD reads values
   * wherever the lines end, and LAMMPS starts each function on a new line, so either way may fit.
   */
  Eam read(Path file, Optional<String> element) {
    String others =
        Stream.of(values())
            .filter(format -> format != this)
            .map(format -> "-t " + format)
            .collect(Collectors.joining(" or "));
    String advice = "correct it, or if the format is not %s, say %s".formatted(this, others);
    var text = new TableText(file, this == FUNCFL ? 1 : 3, advice);
    try {
      return read(text, file, element);
    } catch (IllegalArgumentException byWords) {
      try {
        return read(text.againByLines(), file, element);
      } catch (IllegalArgumentException _) {
        throw byWords;
      }
    }
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }

  private Eam read(TableText text, Path file, Optional<String> element) {
    return this == FUNCFL ? funcfl(text, file + " (funcfl)") : setfl(text, file, element);
  }

  private static Eam funcfl(TableText text, String name) {
    Element element = element(text);
    Sampling sampling = Sampling.read(text);
    double[] embedding = text.values("F(rho)", sampling.densities);
    double[] pair = text.values("Z(r)", sampling.distances);
    double[] density = text.values("rho(r)", sampling.distances);
    text.end();
    for (int i = 0; i < pair.length; i++) {
      pair[i] *= Units.HARTREE * Units.BOHR * pair[i];
    }
    return sampling.potential("EAM, " + name, new Species(element, embedding, density), pair);
  }

  private Eam setfl(TableText text, Path file, Optional<String> wanted) {
    var names = new ArrayList<String>();
    for (int left = text.count("the number of elements", 1); left > 0; left--) {
      names.add(text.word("an element's name"));
    }
    int chosen = choose(names, wanted, text);
    Sampling sampling = Sampling.read(text);
    var species = new ArrayList<Species>();
    for (String name : names) {
      Element element = element(text);
      double[] embedding = text.values(name + "'s F(rho)", sampling.densities);
      var densities = new ArrayList<double[]>();
      for (int n = 0; n < (this == FS ? names.size() : 1); n++) {
        densities.add(text.values(name + "'s rho(r)", sampling.distances));
      }
      species.add(new Species(element, embedding, densities.get(this == FS ? chosen : 0)));
    }
    var ownPairs = new ArrayList<double[]>();
    for (int a = 0; a < names.size(); a++) {
      for (int b = 0; b <= a; b++) {
        String function = names.get(a) + "-" + names.get(b) + "'s r phi(r)";
        double[] values = text.values(function, sampling.distances);
        if (a == b) {
          ownPairs.add(values);
        }
      }
    }
    text.end();
    String name = "EAM, " + names.get(chosen) + " of " + file + " (" + this + ")";
    return sampling.potential(name, species.get(chosen), ownPairs.get(chosen));
  }

  private static int choose(List<String> names, Optional<String> wanted, TableText text) {
    String name = wanted.orElse(names.size() == 1 ? names.getFirst() : "Cu");
    for (int n = 0; n < names.size(); n++) {
      if (names.get(n).equalsIgnoreCase(name)) {
        return n;
      }
    }
    throw text.error(
        "the table has no %s; set %s to one of %s"
            .formatted(name, MdFlags.ELEMENT, String.join(", ", names)));
  }

  private static Element element(TableText text) {
    text.number("the atomic number");
    double amu = text.positive("the mass");
    double lattice = text.number("the lattice constant");
    String structure = text.word("the lattice's type");
    if (!Character.isLetter(structure.charAt(0))) {
      throw text.unfit("the lattice's type", structure, "a word such as FCC");
    }
    return new Element(amu, lattice, structure);
  }
}
