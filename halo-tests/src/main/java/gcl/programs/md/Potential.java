package gcl.programs.md;

import gcl.programs.md.Potential.Element;
import java.util.Objects;

/** How atoms act on each other. */
sealed interface Potential {
  /** Returns what the header calls it. */
  String name();

  Element element();

  /** Returns the distance in Å up to which two atoms feel each other, that distance included. */
  double cutoff();

  /**
   * What a potential says of its atoms.
   *
   * @param amu the mass in atomic units
   * @param lattice the lattice constant in Å
   * @param structure such as {@code FCC}
   */
  record Element(double amu, double lattice, String structure) {
    static final Element COPPER = new Element(63.55, 3.615, "FCC");

    /** Returns the mass in eV fs²/Å². */
    double mass() {
      return amu * Units.AMU;
    }
  }

  /** The 12-6 pair potential. Its energy is shifted to zero at the cutoff; its force is not. */
  record LennardJones(double sigma, double epsilon) implements Potential {
    static final LennardJones COPPER = new LennardJones(2.315, 0.167);

    @Override
    public String name() {
      return "Lennard-Jones, sigma " + sigma + " A, epsilon " + epsilon + " eV";
    }

    @Override
    public Element element() {
      return Element.COPPER;
    }

    @Override
    public double cutoff() {
      return 2.5 * sigma;
    }

    /** Returns a pair's energy, given its squared distance. */
    double energy(double square) {
      return unshifted(square) - unshifted(cutoff() * cutoff());
    }

    /** Returns the slope of a pair's energy divided by its distance, given the squared distance. */
    double slopeOverDistance(double square) {
      double inverse = 1 / square;
      double second = sigma * sigma * inverse;
      double sixth = second * second * second;
      return 24 * epsilon * inverse * sixth * (1 - 2 * sixth);
    }

    private double unshifted(double square) {
      double second = sigma * sigma / square;
      double sixth = second * second * second;
      return 4 * epsilon * sixth * (sixth - 1);
    }
  }

  /**
   * An embedded-atom potential: the energy is the sum of {@code pair} over pairs, and of {@code
   * embedding} over atoms, at the sum of {@code density} over an atom's neighbours.
   *
   * @param pair phi(r), with as many values and the same spacing as {@code density}
   * @param density rho(r)
   * @param embedding F(rho), which a compressed crystal reads beyond its table's end
   */
  record Eam(
      String name, Element element, double cutoff, Table pair, Table density, Table embedding)
      implements Potential {
    /** Returns a number by which processes can tell whether they have read the same tables. */
    int fingerprint() {
      return Objects.hash(
          element, cutoff, pair.fingerprint(), density.fingerprint(), embedding.fingerprint());
    }
  }
}
