package gcl.internal.exchange;

import gcl.internal.field.FieldStorage;
import java.util.List;

/**
 * What the checking mode does around each step of an exchange or a redistribution. Each method
 * throws for a mistake.
 */
public interface Inspector {
  /** Is told of a step on the fields now bound, before it opens. It waits for no other rank. */
  void begin(boolean split, List<FieldStorage> bound);

  /** Returns whether it has heard from all neighbours, without which the step is not complete. */
  boolean done();

  /** Returns the neighbours that it has not heard from. */
  List<Integer> laggards();

  /** Is told that the step is over. */
  void end();
}
