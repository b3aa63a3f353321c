package gcl.global;

/**
 * A value of a field, and where it is.
 *
 * @param value the value; one of a {@code long} field is rounded beyond 2<sup>53</sup>
 * @param i the global index in x
 * @param j the global index in y
 * @param k the global index in z
 * @param component its place within the cell
 * @param tile its tile on a grid of blocks, and else 0
 * @param id its id on a mesh, where the indices are 0; and else 0
 */
public record CellValue(double value, int i, int j, int k, int component, int tile, long id) {
  /** Describes a value on a grid that has one tile. */
  public CellValue(double value, int i, int j, int k, int component) {
    this(value, i, j, k, component, 0, 0);
  }
}
