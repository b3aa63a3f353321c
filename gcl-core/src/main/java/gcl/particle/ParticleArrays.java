package gcl.particle;

import gcl.internal.os.Bytes;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.runtime.RankContext;
import gcl.internal.spi.RankLock;
import gcl.internal.transport.FailureState;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** One rank's particles: a column for each attribute, all with room for equally many. */
final class ParticleArrays {
  /** The most cells that a field can have. */
  private static final int MOST_ROWS = 1 << 30;

  private final GroupCommunicator comm;
  private final RankContext self;
  private final int rank;
  private final FailureState failure;
  private final List<Column<?>> columns = new ArrayList<>();
  private int capacity = 1;
  private AttributeFields attributeFields;
  private int owned;
  private boolean closed;

  ParticleArrays(GroupCommunicator comm) {
    this.comm = comm;
    this.self = comm.context();
    this.rank = comm.rank();
    this.failure = self.progress().newFailureState();
    this.attributeFields = new AttributeFields(comm, capacity);
  }

  /** Takes the rank's lock for a whole call, so that another thread cannot stop it half-way. */
  RankLock enter() {
    return self.enter();
  }

  /** Returns whether a call was cut short, which may have left the particles half moved. */
  FailureState failure() {
    return failure;
  }

  /** Returns the columns as fields. They and their exchanges close when the arrays grow. */
  AttributeFields attributeFields() {
    requireOpen();
    return attributeFields;
  }

  List<Column<?>> columns() {
    return columns;
  }

  int owned() {
    return owned;
  }

  /** Adds a column of zeros. */
  <A> Column<A> column(Column.Kind<A> kind, int width) {
    requireFit(capacity, width);
    var column = new Column<>(kind, width, capacity);
    columns.add(column);
    return column;
  }

  /** Throws unless this many rows could follow the owned ones. */
  void requireRoom(long count) {
    requireFit(owned + count, widest());
  }

  /** Makes room for this many rows after the owned ones, and sets them to zero. */
  void clearAfterOwned(long count) {
    long needed = owned + count;
    if (needed > capacity) {
      requireRoom(count);
      int roomy = (int) Math.min(needed + needed / 4, mostRows(widest()));
      attributeFields.close();
      attributeFields = new AttributeFields(comm, roomy);
      columns.forEach(column -> column.resize(roomy, owned));
      capacity = roomy;
    } else {
      columns.forEach(column -> column.clear(owned, (int) count));
    }
  }

  /** Adds owned particles of zeros, and returns the first one's index. */
  int append(long count) {
    clearAfterOwned(count);
    int first = owned;
    owned += (int) count;
    return first;
  }

  /** Removes owned particles, given in rising order. The others keep their order. */
  void remove(int[] particles) {
    columns.forEach(column -> column.drop(particles, owned));
    owned -= particles.length;
  }

  /** Throws unless each owned particle is named once. */
  void requirePermutation(int[] order) {
    if (order.length != owned) {
      throw new IllegalArgumentException(
          "rank %d owns %d particles but the order names %d; name each once"
              .formatted(rank, owned, order.length));
    }
    var seen = new BitSet(owned);
    for (int n : order) {
      if (n < 0 || n >= owned || seen.get(n)) {
        throw new IllegalArgumentException(
            "rank %d: the order names particle %d %s; name each of 0 to %d once"
                .formatted(
                    rank, n, n < 0 || n >= owned ? "that is not owned" : "twice", owned - 1));
      }
      seen.set(n);
    }
  }

  void requireOpen() {
    if (closed) {
      throw new IllegalStateException(
          "rank %d: the particles are closed; use them inside their try block".formatted(rank));
    }
    failure.requireNone("the set of particles");
  }

  void close() {
    attributeFields.close();
    closed = true;
    owned = 0;
    columns.forEach(column -> column.resize(0, 0));
  }

  private int widest() {
    return columns.stream().mapToInt(Column::width).max().orElse(1);
  }

  private static int mostRows(int width) {
    return Math.min(MOST_ROWS, Bytes.LONGEST_ARRAY / width);
  }

  private void requireFit(long particles, int width) {
    if (particles > mostRows(width)) {
      throw new IllegalArgumentException(
          "rank %d: %d particles and ghosts of %d values are more than an array holds; use more ranks"
              .formatted(rank, particles, width));
    }
  }
}
