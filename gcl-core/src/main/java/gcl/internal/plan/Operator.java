package gcl.internal.plan;

/** What a copy does to a value of its target. All but the first match {@code Reduction}'s. */
public enum Operator {
  REPLACE,
  SUM,
  PRODUCT,
  MIN,
  MAX
}
