package gcl.plan;

import gcl.geometry.Axis;
import gcl.geometry.Box;

/**
 * One region that goes from one rank's field to a region of the same size in another's, or its own.
 *
 * @param field the field's place in the exchange
 * @param from the sender's cells
 * @param to the receiver's cells
 */
public record Copy(int field, Box from, Box to) {
  /** Returns the part whose sending cells lie from {@code begin} up to {@code end} on an axis. */
  Copy slice(Axis axis, int begin, int end) {
    int shift = to.begin(axis) - from.begin(axis);
    return new Copy(field, from.with(axis, begin, end), to.with(axis, begin + shift, end + shift));
  }
}
