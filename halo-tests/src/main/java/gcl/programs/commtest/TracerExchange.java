package gcl.programs.commtest;

/** One way to fill the ghosts of all of a rank's tracers. */
interface TracerExchange {
  /** Exchanges every handler's tracers once. This is collective. */
  void step();

  /** Like {@link #step}, from and to the host's tracers even if it works on copies of them. */
  default void stepOnTracers() {
    step();
  }

  /** Rewrites at least the cells that the next step sends, as a solver would. */
  default void prepare(Tracers tracers) {
    tracers.rewriteSent();
  }

  /** Forgets the steps so far. */
  void resetStats();

  /** Returns the account of the steps since the last reset, of which there were {@code steps}. */
  ExchangeStats stats(int steps);

  /** Returns one line on how the cells travel. */
  String describe();

  /** Tries the ways that it has, if several, and keeps the best. This is collective. */
  default void tune() {}
}
