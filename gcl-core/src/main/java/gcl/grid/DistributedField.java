package gcl.grid;

import gcl.memory.ScalarType;

/**
 * A field that all ranks share, as exchanges, sums and files take it: a {@link GridField}, or a
 * {@link BlockField} with a part on each of a rank's blocks.
 */
public sealed interface DistributedField extends AutoCloseable permits GridField, BlockField {
  /** Returns the name that errors and files use. */
  String name();

  /** Returns the type of the values. */
  ScalarType type();

  /** Gives the field's memory back before its grid closes. */
  @Override
  void close();
}
