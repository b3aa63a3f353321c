package gcl.internal.kernel;

import java.util.Optional;

/**
 * A copy of planes of rows of bytes. A twinned move copies a second box of the same shape in the
 * same pass, which pays for opposite faces: the end of one row and the start of the next share a
 * cache line.
 */
public record Move(long rowBytes, int rows, int planes, Walk from, Walk to) {
  /** Returns a move of this shape, with rows as long and as many to a plane as it can have. */
  public static Move of(long rowBytes, int rows, int planes, Walk from, Walk to) {
    boolean joined = rows == 1 || (from.row() == rowBytes && to.row() == rowBytes);
    return joined && (rows > 1 || planes > 1)
        ? of(rowBytes * rows, planes, 1, planesAsRows(from), planesAsRows(to))
        : new Move(rowBytes, rows, planes, from, to);
  }

  /**
   * Returns the same move, in which rows and planes change places if a plane has too few rows for a
   * batch.
   */
  public Move withLongPlanes() {
    return rows < Specialisation.MANY_ROWS && planes > rows
        ? new Move(
            rowBytes, /* rows= */ planes, /* planes= */ rows, from.transposed(), to.transposed())
        : this;
  }

  /** Returns the move of the rows from {@code begin} up to {@code end} in each plane. */
  public Move slice(int begin, int end) {
    return new Move(rowBytes, end - begin, planes, from.fromRow(begin), to.fromRow(begin));
  }

  /** Returns whether there is a second box. */
  public boolean twinned() {
    return to.twin() != 0;
  }

  /** Returns whether every row begins and ends at a multiple of eight bytes. */
  boolean inWholeWords() {
    return rowBytes % Long.BYTES == 0 && from.inWholeWords() && to.inWholeWords();
  }

  /** Returns whether two single moves can be made in one pass. */
  public boolean fits(Move other) {
    return !twinned()
        && !other.twinned()
        && rowBytes == other.rowBytes
        && rows == other.rows
        && planes == other.planes
        && to.start() != other.to.start()
        && from.sameSteps(other.from)
        && to.sameSteps(other.to);
  }

  /** Returns the move that does this one and {@code other}, which {@link #fits}. */
  public Move twinnedWith(Move other) {
    return new Move(rowBytes, rows, planes, from.twinnedWith(other.from), to.twinnedWith(other.to));
  }

  /**
   * Returns one move for this and the next, if both write the same long rows to evenly spaced
   * places, as a halo does that wraps around a single line. It writes all copies of a row together.
   */
  public Optional<Move> repeatedWith(Move next) {
    Move copies = planes == 1 ? asFirstCopy(next.to.start() - to.start()) : this;
    boolean continues =
        rowBytes >= Specialisation.LONG_ROW
            && copies.from.row() == 0
            && next.equals(copies.rowOfEachPlane(copies.rows));
    return continues
        ? Optional.of(new Move(rowBytes, copies.rows + 1, copies.planes, copies.from, copies.to))
        : Optional.empty();
  }

  /** Proves, once, what unchecked kernels take on trust: that the move stays in its memory. */
  public Move within(long sourceBytes, long targetBytes) {
    if (!stays(from, sourceBytes) || !stays(to, targetBytes)) {
      throw new IndexOutOfBoundsException(
          "%s leaves its %d and %d bytes".formatted(this, sourceBytes, targetBytes));
    }
    return this;
  }

  /** Returns this move with each row as a plane, in which further copies would lie so far apart. */
  private Move asFirstCopy(long spacing) {
    return new Move(
        rowBytes,
        /* rows= */ 1,
        /* planes= */ rows,
        new Walk(from.start(), 0, from.row(), from.twin()),
        new Walk(to.start(), spacing, to.row(), to.twin()));
  }

  private Move rowOfEachPlane(int row) {
    return new Move(
        rowBytes,
        /* rows= */ planes,
        /* planes= */ 1,
        planesAsRows(from.fromRow(row)),
        planesAsRows(to.fromRow(row)));
  }

  private boolean stays(Walk walk, long bytes) {
    long lowest = walk.start();
    long highest = walk.start();
    for (long span :
        new long[] {(rows - 1) * walk.row(), (planes - 1) * walk.plane(), walk.twin()}) {
      lowest += Math.min(span, 0);
      highest += Math.max(span, 0);
    }
    return lowest >= 0 && highest + rowBytes <= bytes;
  }

  private static Walk planesAsRows(Walk walk) {
    return new Walk(walk.start(), walk.plane(), 0, walk.twin());
  }
}
