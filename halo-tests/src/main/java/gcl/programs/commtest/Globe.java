package gcl.programs.commtest;

import gcl.geometry.Pivot;
import gcl.grid.GridSpec;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import gcl.programs.commtest.Globe.Column;
import java.util.List;
import java.util.stream.Stream;

/**
 * How a global grid is closed, and which cell each ghost then copies. It owes nothing to the
 * library.
 */
enum Globe {
  NONE("no seam"),
  FOLD_T("a north fold about T"),
  FOLD_F("a north fold about F"),
  FOLD_U("a north fold about U"),
  POLES("poles"),
  CUBED_SPHERE("a cubed sphere");

  /** A column of cells. */
  record Column(int tile, int i, int j) {}

  private final String description;

  Globe(String description) {
    this.description = description;
  }

  static Globe of(Arguments arguments) {
    List<Flag> given =
        Stream.of(CommTestFlags.FOLD, CommTestFlags.POLES, CommTestFlags.CUBED_SPHERE)
            .filter(arguments::has)
            .toList();
    if (given.isEmpty()) {
      return NONE;
    }
    Flag flag = given.getFirst();
    Stream<Flag> periodic =
        flag.equals(CommTestFlags.CUBED_SPHERE) ? Stream.of(CommTestFlags.LPERI_X) : Stream.empty();
    Stream.of(
            given.stream().skip(1), periodic, Stream.of(CommTestFlags.LPERI_Y, CommTestFlags.L2DIM))
        .flatMap(flags -> flags.filter(arguments::has))
        .findFirst()
        .ifPresent(
            other -> {
              throw new IllegalArgumentException(
                  "%s and %s join the same edges in different ways; leave out one"
                      .formatted(flag, other));
            });
    return arguments
        .choice(CommTestFlags.FOLD, Pivot.class)
        .map(pivot -> valueOf("FOLD_" + pivot))
        .orElse(flag.equals(CommTestFlags.POLES) ? POLES : CUBED_SPHERE);
  }

  int tiles() {
    return this == CUBED_SPHERE ? 6 : 1;
  }

  boolean wrapsInX() {
    return this != NONE && this != CUBED_SPHERE;
  }

  /** Adds the fold or the poles to a grid. */
  GridSpec close(GridSpec grid) {
    return switch (this) {
      case FOLD_T -> grid.fold(Pivot.T);
      case FOLD_F -> grid.fold(Pivot.F);
      case FOLD_U -> grid.fold(Pivot.U);
      case POLES -> grid.poles();
      case NONE, CUBED_SPHERE -> grid;
    };
  }

  /** Follows a column across these seams, in tiles of {@code nx} by {@code ny} cells. */
  Column across(Column at, int nx, int ny) {
    int i = at.i;
    int j = at.j;
    boolean isEast = j == ny - 1 && (i >= nx / 2 + (this == FOLD_T ? 1 : 0));
    return switch (this) {
      case NONE -> at;
      case FOLD_F -> j >= ny ? new Column(0, nx - 1 - i, 2 * ny - 1 - j) : at;
      case FOLD_U -> j >= ny || isEast ? new Column(0, nx - 1 - i, 2 * ny - 2 - j) : at;
      case FOLD_T -> j >= ny || isEast ? new Column(0, (nx - i) % nx, 2 * ny - 2 - j) : at;
      case POLES ->
          j < 0 || j >= ny
              ? across(new Column(0, (i + nx / 2) % nx, (j < 0 ? 0 : 2 * ny) - 1 - j), nx, ny)
              : at;
      case CUBED_SPHERE -> (i < 0 || i >= nx) == (j < 0 || j >= ny) ? at : overEdge(at, nx);
    };
  }

  @Override
  public String toString() {
    return description;
  }

  /** The tiles lie as in FV3. */
  private static Column overEdge(Column at, int n) {
    int tile = at.tile + 6;
    int i = at.i;
    int j = at.j;
    boolean isEven = tile % 2 == 0;
    if (i < 0) {
      return isEven
          ? new Column((tile - 2) % 6, n - 1 - j, n + i)
          : new Column((tile - 1) % 6, i + n, j);
    }
    if (i >= n) {
      return isEven
          ? new Column((tile + 1) % 6, i - n, j)
          : new Column((tile + 2) % 6, n - 1 - j, i - n);
    }
    if (j < 0) {
      return isEven
          ? new Column((tile - 1) % 6, i, j + n)
          : new Column((tile - 2) % 6, n + j, n - 1 - i);
    }
    return isEven
        ? new Column((tile + 2) % 6, j - n, n - 1 - i)
        : new Column((tile + 1) % 6, i, j - n);
  }
}
