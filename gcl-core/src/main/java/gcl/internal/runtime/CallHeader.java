package gcl.internal.runtime;

import gcl.comm.Reduction;
import gcl.memory.ScalarType;

/**
 * The arguments of a collective that all ranks must pass alike, in two words. The first, its kind,
 * has four bits each for the operation, the form, the type and the reduction, then 25 for the root;
 * 0 stands for none. The rest of it is the group's epoch. The second is the count.
 */
@SuppressWarnings("EnumOrdinal") // all ranks run the same build
final class CallHeader {
  /** Marks a call that gives each rank its own count. Its count word is their hash, or 0. */
  static final long UNEQUAL = 1 << 4;

  /** Marks a call that sends values through a codec. */
  static final long ENCODED = 2 << 4;

  private static final int FOUR_BITS = 15;
  private static final int TYPE_SHIFT = 8;
  private static final int REDUCTION_SHIFT = 12;
  private static final int ROOT_SHIFT = 16;
  private static final int EPOCH_SHIFT = 41;

  private CallHeader() {}

  static long of(Operation operation) {
    return operation.ordinal() + 1L;
  }

  static long of(Operation operation, ScalarType type) {
    return of(operation) | (type.ordinal() + 1L) << TYPE_SHIFT;
  }

  static long of(Operation operation, ScalarType type, Reduction reduction) {
    return of(operation, type) | (reduction.ordinal() + 1L) << REDUCTION_SHIFT;
  }

  static long root(int root) {
    return (root + 1L) << ROOT_SHIFT;
  }

  static long epoch(int epoch) {
    return (long) epoch << EPOCH_SHIFT;
  }

  static boolean sameEpoch(long kind, long otherKind) {
    return kind >>> EPOCH_SHIFT == otherKind >>> EPOCH_SHIFT;
  }

  /** Returns whether a kind is a collective's, and not that of {@link PeerSetup#swap}. */
  static boolean isCollective(long kind) {
    return (kind & FOUR_BITS) != 0;
  }

  static boolean sameOperation(long kind, long otherKind) {
    return (kind & FOUR_BITS) == (otherKind & FOUR_BITS);
  }

  static String describe(long kind, long count) {
    int operation = (int) kind & FOUR_BITS;
    int type = (int) (kind >> TYPE_SHIFT) & FOUR_BITS;
    int reduction = (int) (kind >> REDUCTION_SHIFT) & FOUR_BITS;
    long root = (kind & ~epoch(-1)) >> ROOT_SHIFT;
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
