package gcl.geometry;

/** The kind of point on which the two poles of a tripolar grid's north fold lie. */
public enum Pivot {
  /** Centres of the last row of cells, as in NEMO's T fold and CICE's tripoleT. */
  T,
  /** Corners above the last row, as in NEMO's F fold, MOM and CICE's tripole. */
  F,
  /** Faces across x in the last row, as in Oceananigans. */
  U
}
