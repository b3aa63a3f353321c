package gcl.route;

import java.util.List;

/**
 * What the checking mode does around each step of an exchange. Each method throws for a mistake.
 */
public interface Inspector {
  /** Is told of a step before any cell moves. It waits for no other rank. */
  void begin(boolean split);

  /** Returns whether it has heard from all neighbours, without which the step is not complete. */
  boolean done();

  /** Returns the neighbours that it has not heard from. */
  List<Integer> laggards();

  /** Is told that all cells have moved. */
  void end();
}
