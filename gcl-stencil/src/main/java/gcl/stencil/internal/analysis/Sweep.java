package gcl.stencil.internal.analysis;

import gcl.geometry.Axis;

/** The order in which a stencil visits the cells of each column along an axis. */
public record Sweep(Axis axis, boolean ascends) {
  @Override
  public String toString() {
    return (ascends ? "up " : "down ") + axis;
  }
}
