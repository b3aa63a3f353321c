package gcl.geometry;

/**
 * What an exchange puts in the ghosts diagonally beyond a corner of the cubed sphere. Three tiles
 * meet there, so no cell lies in that place. The same goes for any such corner of joined tiles.
 */
public enum CubeCorners {
  /** Nothing. */
  UNTOUCHED,
  /** The cells that continue the rows of ghosts along x, for a sweep in x. */
  FOR_X,
  /** The cells that continue the columns of ghosts along y, for a sweep in y. */
  FOR_Y
}
