package gcl.group;

import gcl.comm.Reduction;
import gcl.memory.ScalarType;

/**
 * The arguments of a collective that all ranks must pass alike, in two words. The first, its kind,
 * has a byte each for the operation, the form, the type and the reduction, then the root; 0 stands
 * for none. The second is the count.
 */
@SuppressWarnings("EnumOrdinal") // all ranks run the same build
final class Call {
  /** Marks a call that gives each rank its own count. Its count word is their hash, or 0. */
  static final long UNEQUAL = 1 << 8;

  /** Marks a call that sends values through a codec. */
  static final long ENCODED = 2 << 8;

  private Call() {}

  static long of(Operation operation) {
    return operation.ordinal() + 1L;
  }

  static long of(Operation operation, ScalarType type) {
    return of(operation) | (type.ordinal() + 1L) << 16;
  }

  static long of(Operation operation, ScalarType type, Reduction reduction) {
    return of(operation, type) | (reduction.ordinal() + 1L) << 24;
  }

  static long root(int root) {
    return (root + 1L) << 32;
  }

  static boolean sameOperation(long kind, long otherKind) {
    return (byte) kind == (byte) otherKind;
  }

  static String describe(long kind, long count) {
    int operation = (byte) kind;
    int type = (byte) (kind >> 16);
    int reduction = (byte) (kind >> 24);
    long root = kind >> 32;
    if (!names(operation, Operation.values())
        || (type != 0 && !names(type, ScalarType.values()))
        || (reduction != 0 && !names(reduction, Reduction.values()))) {
      return "the planning of an exchange";
    }
    var text = new StringBuilder(Operation.values()[operation - 1].method);
    if ((kind & ENCODED) != 0) {
      text.append(" with a codec");
    } else if (type != 0 && (kind & UNEQUAL) != 0) {
      text.append(" of ").append(ScalarType.values()[type - 1]).append("s in unequal counts");
      text.append(count == 0 ? "" : " (checksum %08x)".formatted(count >>> 32));
    } else if (type != 0) {
      text.append(
          " of %d %s%s".formatted(count, ScalarType.values()[type - 1], count == 1 ? "" : "s"));
    }
    if (reduction != 0) {
      text.append(" by ").append(Reduction.values()[reduction - 1]);
    }
    return root == 0 ? text.toString() : text + " with root " + (root - 1);
  }

  private static boolean names(int code, Object[] constants) {
    return code >= 1 && code <= constants.length;
  }
}
