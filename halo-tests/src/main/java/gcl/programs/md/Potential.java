package gcl.programs.md;

/** How atoms act on each other. */
sealed interface Potential permits LennardJones, Eam {
  /** Returns what the header calls it. */
  String name();

  Element element();

  /** Returns the distance in Å up to which two atoms feel each other, that distance included. */
  double cutoff();
}
