package gcl.comm;

/** How two values become one. Integers wrap around, and a NaN on any rank gives NaN. */
public enum Reduction {
  /** Adds. */
  SUM,
  /** Multiplies. */
  PRODUCT,
  /** Keeps the least, as {@link Math#min} does. */
  MIN,
  /** Keeps the greatest, as {@link Math#max} does. */
  MAX
}
