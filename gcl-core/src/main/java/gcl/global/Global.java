package gcl.global;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Span;
import gcl.grid.DistributedField;
import gcl.grid.DoubleField;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.Replicas;
import gcl.internal.plan.Components;
import gcl.internal.reduction.Superaccumulator;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;

/**
 * Reductions over a whole field, whose results have the same bits on any number of ranks.
 *
 * <p>They are collective, and every rank gets the result. They read the owned points and all their
 * components, never a ghost, so they may run between a forward exchange's {@code begin} and {@code
 * end}. Ranks along an axis that a field lacks each hold a copy of it: the copies count once, and
 * are refused if they differ. Points that a seam duplicates count once, and a field that has them
 * must be in no open exchange. A field on a device is reduced there.
 *
 * <p>Sums, dot products and norms are exact until they are rounded once, as in {@link ExactSum}. Of
 * equal extremes the first wins: the one with the least tile, then k, j, i and component, or on a
 * mesh the least id. A NaN is both the least and the greatest value.
 */
public final class Global {
  private Global() {}

  /** Starts a reduction over a box or a component of a field. This is not collective. */
  public static Selection of(DistributedField field) {
    return new Selection(field, null, Components.ALL);
  }

  /** Returns the sum: short for {@code of(field).sum()}, and likewise those that follow. */
  public static double sum(DistributedField field) {
    return of(field).sum();
  }

  /** Returns the sum of all ranks' own terms. Each rank's {@code terms} stay as they are. */
  public static double sum(Communicator communicator, ExactSum terms) {
    return sums(communicator, terms)[0];
  }

  /** Returns several sums of all ranks' own terms, for the latency of one. */
  public static double[] sums(Communicator communicator, ExactSum... terms) {
    Superaccumulator[] own = new Superaccumulator[terms.length];
    Arrays.setAll(own, n -> terms[n].terms);
    return GroupCommunicator.of(communicator)
        .collective("Global.sums", () -> Superaccumulator.allReduce(communicator, own));
  }

  /** Returns the sum of the products of two fields that have the same points on the same ranks. */
  public static double dot(DistributedField a, DistributedField b) {
    return of(a).dot(b);
  }

  /** Returns the sum of the magnitudes. */
  public static double norm1(DistributedField field) {
    return of(field).norm1();
  }

  /** Returns the root of the sum of squares. */
  public static double norm2(DistributedField field) {
    return of(field).norm2();
  }

  /** Returns the greatest magnitude. */
  public static double normMax(DistributedField field) {
    return of(field).normMax();
  }

  /** Returns the least value and its place. */
  public static CellValue min(DistributedField field) {
    return of(field).min();
  }

  /** Returns the greatest value and its place. */
  public static CellValue max(DistributedField field) {
    return of(field).max();
  }

  /**
   * Reduces the copies of a field that lacks a split axis into the owned cells of another field.
   * Each rank along that axis has its own copy of {@code parts}, such as the totals of its part of
   * each column. They keep their values, so they may go on growing. Ranks with no cells along the
   * axis get the result, and add nothing. Where the axis is whole, this only copies.
   *
   * <p>Copies are combined in the field's type, in a fixed order. Another decomposition has other
   * partial sums, and so may round differently.
   */
  public static void combineCopies(GridField parts, GridField whole, Reduction reduction) {
    GroupCommunicator comm = GridAccess.communicator(parts);
    comm.runCollective(
        "Global.combineCopies",
        () -> {
          GridAccess.storage(parts).requireReadable("Global.combineCopies");
          GridAccess.storage(whole).requireFree("Global.combineCopies");
          String fact =
              "the %s of the copies of field \"%s\" (%s, axes %s)"
                  .formatted(
                      reduction, parts.name(), parts.type(), EnumSet.copyOf(parts.layout().axes()));
          Agreement.require(comm, List.of(fact));
          new Replicas(GridAccess.storage(parts))
              .combineInto(new Replicas(GridAccess.storage(whole)), reduction);
        });
  }

  /**
   * Returns the whole field on the root, and an empty array on the other ranks. It has no ghosts;
   * the components are fastest, then x, y and z. A mesh's elements come by ascending id. To do this
   * at every step, plan a {@link Redistribution} to a grid from {@link Grids#onRank}.
   */
  public static double[] gather(int root, DoubleField field) {
    return GridAccess.communicator(field)
        .collective(
            "Global.gather",
            () -> {
              double[] all = new double[WholeField.arrayLength(root, field)];
              gather(root, field, Span.of(all));
              return all;
            });
  }

  /**
   * Is like {@link #gather(int, DoubleField)} for a field of any type and size. The root's span has
   * that type and exactly that many values. Those of the other ranks are ignored.
   */
  public static void gather(int root, GridField field, Span into) {
    WholeField.copy(WholeField.Direction.GATHER, root, field, into);
  }

  /** Undoes {@link #gather(int, DoubleField)}. The ghosts stay as they are. */
  public static void scatter(int root, double[] all, DoubleField field) {
    scatter(root, Span.of(all), field);
  }

  /**
   * Undoes {@link #gather(int, GridField, Span)}. The ghosts stay as they are. A read-only span
   * costs the root a copy of it.
   */
  public static void scatter(int root, Span all, GridField field) {
    WholeField.copy(WholeField.Direction.SCATTER, root, field, all);
  }
}
