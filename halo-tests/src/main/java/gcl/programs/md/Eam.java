package gcl.programs.md;

import java.util.Objects;

/**
 * An embedded-atom potential: the energy is the sum of {@code pair} over pairs, and of {@code
 * embedding} over atoms, at the sum of {@code density} over an atom's neighbours.
 *
 * @param pair phi(r), with as many values and the same spacing as {@code density}
 * @param density rho(r)
 * @param embedding F(rho), which a compressed crystal reads beyond its table's end
 */
record Eam(String name, Element element, double cutoff, Table pair, Table density, Table embedding)
    implements Potential {
  /** Returns a number by which processes can tell whether they have read the same tables. */
  int fingerprint() {
    return Objects.hash(
        element, cutoff, pair.fingerprint(), density.fingerprint(), embedding.fingerprint());
  }
}
