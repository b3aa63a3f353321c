package gcl.global;

import gcl.comm.Codec;
import gcl.geometry.Box;
import gcl.geometry.Decomposition;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.field.GridAccess;
import gcl.internal.field.IndexSpace;
import gcl.internal.field.Replicas;
import gcl.internal.plan.Components;
import gcl.internal.reduction.Goal;
import gcl.internal.reduction.Superaccumulator;
import gcl.internal.runtime.Agreement;
import gcl.internal.runtime.GroupCommunicator;
import gcl.internal.topology.CartesianPartition;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Some or all of a field's values on all ranks, from {@link Global#of}. It is immutable, and holds
 * no copy: each reduction reads the field anew, and is collective as {@link Global} describes.
 */
public final class Selection {
  private static final Box NOTHING = Box.of(0, 0, 0);

  private final DistributedField whole;

  /** Its first part, which has the axes, components and name of all. */
  private final GridField field;

  private final @Nullable Box window;
  private final Components components;

  Selection(DistributedField whole, @Nullable Box window, Components components) {
    this.whole = whole;
    this.field = GridAccess.anyPart(whole);
    this.window = window;
    this.components = components;
  }

  /**
   * Keeps the points in a box of global indices, which is the same on all ranks. It may reach
   * beyond the field, and its range along an axis that the field lacks is ignored. On a grid of
   * blocks it holds on each tile.
   */
  public Selection within(Box box) {
    requireGlobalIndices();
    Box within = CartesianPartition.onAxes(box, field.layout().axes());
    return new Selection(whole, window == null ? within : window.intersect(within), components);
  }

  /** Keeps one component of each cell. */
  public Selection component(int index) {
    int count = field.layout().components();
    if (index < 0 || index >= count) {
      throw new IllegalArgumentException(
          "field \"%s\" has no component %d; choose from 0 to %d"
              .formatted(field.name(), index, count - 1));
    }
    return new Selection(whole, window, Components.only(index));
  }

  /** Returns the sum. */
  public double sum() {
    return total("the sum", terms -> forEachShare((_, share) -> share.add(false, terms))).value();
  }

  /**
   * Returns the sum of a field of whole numbers, with no rounding.
   *
   * @throws ArithmeticException if it does not fit a {@code long}
   */
  public long longSum() {
    if (field.type().isFloating()) {
      throw new IllegalArgumentException(
          "field \"%s\" holds %ss, not whole numbers; call sum()"
              .formatted(field.name(), field.type()));
    }
    BigInteger sum =
        total("the sum", terms -> forEachShare((_, share) -> share.add(false, terms))).whole();
    if (sum.bitLength() >= Long.SIZE) {
      throw new ArithmeticException(
          "the sum of %s is %s, which does not fit a long; call sum()".formatted(this, sum));
    }
    return sum.longValue();
  }

  /**
   * Returns the sum of the products with another field's values at the same places. It has the same
   * points on the same ranks, and any type and layout. It has as many components, or just one if
   * one is selected here.
   */
  public double dot(DistributedField other) {
    List<? extends GridField> factors = GridAccess.parts(other);
    boolean hasOne = factors.getFirst().layout().components() == 1;
    return communicator()
        .collective(
            "Global.dot",
            () -> {
              requireSamePoints(factors.getFirst());
              requireWhole(other, "a dot product");
              return total(
                      "the dot product with \"" + other.name() + "\"",
                      terms ->
                          forEachShare(
                              factors.getFirst().layout().isPlanar(),
                              (n, share) ->
                                  share.addProducts(
                                      factors.get(n),
                                      hasOne ? Components.ALL : share.components(),
                                      terms)))
                  .value();
            });
  }

  /** Returns the sum of the magnitudes. */
  public double norm1() {
    return Math.abs(
        total("the 1-norm", terms -> forEachShare((_, share) -> share.add(true, terms))).value());
  }

  /** Returns the root of the sum of squares. Squares do not overflow or vanish. */
  public double norm2() {
    return total(
            "the 2-norm",
            terms ->
                forEachShare(
                    (_, share) -> share.addProducts(share.field(), share.components(), terms)))
        .root();
  }

  /** Returns the greatest magnitude, or 0 if nothing is selected. */
  public double normMax() {
    return find("the maximum norm", Goal.GREATEST_MAGNITUDE)
        .map(found -> Math.abs(found.value()))
        .orElse(0.0);
  }

  /**
   * Returns the least value, as {@link Math#min} has it, and its first place.
   *
   * @throws IllegalArgumentException if nothing is selected
   */
  public CellValue min() {
    return extreme("minimum", Goal.LEAST);
  }

  /**
   * Returns the greatest value, as {@link Math#max} has it, and its first place.
   *
   * @throws IllegalArgumentException if nothing is selected
   */
  public CellValue max() {
    return extreme("maximum", Goal.GREATEST);
  }

  @Override
  public String toString() {
    return (components.equals(Components.ALL) ? "" : "component " + components.first() + " of ")
        + "field \"%s\"".formatted(field.name())
        + (window == null ? "" : " within " + window);
  }

  private Superaccumulator total(String what, Consumer<Superaccumulator> terms) {
    return reduce(what, () -> addUp(what, terms));
  }

  private Optional<CellValue> find(String what, Goal goal) {
    return reduce(what, () -> locate(what, goal));
  }

  private <T> T reduce(String what, Supplier<T> reduction) {
    return communicator()
        .collective(
            "a reduction",
            () -> {
              requireWhole(whole, what);
              return reduction.get();
            });
  }

  /** Throws unless the field has one value in each place, which no exchange is changing. */
  private static void requireWhole(DistributedField field, String what) {
    for (GridField part : GridAccess.parts(field)) {
      GridAccess.storage(part).requireReadable("taking " + what);
      new Replicas(GridAccess.storage(part)).requireAlike();
    }
  }

  private Superaccumulator addUp(String what, Consumer<Superaccumulator> terms) {
    Superaccumulator sum = Superaccumulator.scratch();
    terms.accept(sum);
    long[] words = new long[Superaccumulator.WORDS + 1];
    sum.copyWords(words, 0);
    sumAgreeing(what, words);
    sum.clear();
    sum.addWords(words, 0);
    return sum;
  }

  private Optional<CellValue> locate(String what, Goal goal) {
    List<long[]> winners = new ArrayList<>(List.of(LocalSelection.noWinner()));
    forEachShare((_, share) -> winners.add(share.find(goal)));
    long[] own = Collections.min(winners, Arrays::compare);
    sumAgreeing(what, new long[1]);
    long[] best = communicator().allReduce(own, BinaryOperator.minBy(Arrays::compare), Codec.LONGS);
    if (best[1] == Long.MAX_VALUE) {
      return Optional.empty();
    }
    double value = Double.longBitsToDouble(best[6]);
    int component = (int) best[5];
    return Optional.of(
        GridAccess.state(field.grid()).space().ids().isPresent()
            ? ofId(value, best[2], component)
            : new CellValue(
                value, (int) best[4], (int) best[3], (int) best[2], component, (int) best[1], 0));
  }

  private CellValue ofId(double value, long id, int component) {
    Optional<Box> cell =
        GridAccess.state(field.grid()).space().activeCells().map(cells -> cells.cellOf(id));
    return cell.map(at -> new CellValue(value, at.x0(), at.y0(), at.z0(), component))
        .orElse(new CellValue(value, 0, 0, 0, component, 0, id));
  }

  /** Ranks that were asked for different things fail, rather than add them up. */
  private void sumAgreeing(String what, long[] words) {
    Box box = window == null ? NOTHING : window; // A record's own hash may differ between JVMs.
    int corners =
        Objects.hash(window == null, box.x0(), box.x1(), box.y0(), box.y1(), box.z0(), box.z1());
    int hash = Objects.hash(what, field.name(), components.first(), components.limit(), corners);
    Agreement.sum(communicator(), words, hash, () -> List.of(what + " of " + this));
  }

  /** Visits the selected values that this rank answers for, each with the number of its part. */
  private void forEachShare(BiConsumer<Integer, LocalSelection> visitor) {
    forEachShare(false, visitor);
  }

  /** Takes the components one by one if they are planar, or if {@code singly}. */
  private void forEachShare(boolean singly, BiConsumer<Integer, LocalSelection> visitor) {
    List<Components> runs =
        singly ? components.each(field.layout()) : components.runs(field.layout());
    List<? extends GridField> parts = GridAccess.parts(whole);
    for (int n = 0; n < parts.size(); n++) {
      GridField part = parts.get(n);
      Box box = window == null ? part.owned() : part.owned().intersect(window);
      if (new Replicas(GridAccess.storage(part)).isOriginal()) {
        IndexSpace space = GridAccess.state(part.grid()).space();
        for (Box originals : space.originalsIn(box, part.layout().axes(), part.layout().points())) {
          for (Components run : runs) {
            visitor.accept(n, new LocalSelection(part, originals, run));
          }
        }
      }
    }
  }

  private GroupCommunicator communicator() {
    return GridAccess.communicator(whole);
  }

  private CellValue extreme(String noun, Goal goal) {

    Optional<CellValue> found = find("the " + noun, goal);
    if (found.isEmpty()) {
      throw new IllegalArgumentException(
          "%s has no values; give a box that meets %s".formatted(this, field.domain()));
    }
    return found.get();
  }

  private void requireGlobalIndices() {
    if (GridAccess.storage(field).gridState().space().global().isEmpty()) {
      throw new IllegalArgumentException(
          "field \"%s\" is on a mesh or a sparse grid, whose indices are local, but a box needs global ones; loop over what this rank owns, and reduce on the communicator"
              .formatted(field.name()));
    }
  }

  private void requireSamePoints(GridField other) {
    if (!other.grid().communicator().equals(communicator())
        || !points(other).equals(points(field))
        || !hasSameCells(other)
        || !other.owned().equals(field.owned())
        || !Set.copyOf(other.layout().axes()).equals(Set.copyOf(field.layout().axes()))) {
      throw new IllegalArgumentException(
          ("%s and %s do not have the same points on the same ranks; give both one grid, and the"
                  + " same axes, staggering and levels")
              .formatted(field, other));
    }
    int theirs = other.layout().components();
    if (theirs != field.layout().components()
        && (theirs != 1 || components.equals(Components.ALL))) {
      throw new IllegalArgumentException(
          "field \"%s\" has %d components but field \"%s\" has %d; give both as many"
              .formatted(field.name(), field.layout().components(), other.name(), theirs));
    }
  }

  /** A decomposition does not tell which blocks, or which elements, a grid has. */
  private boolean hasSameCells(GridField other) {
    if (other.grid().equals(field.grid())) {
      return true;
    }
    IndexSpace own = GridAccess.state(field.grid()).space();
    IndexSpace theirs = GridAccess.state(other.grid()).space();
    if (own.ids().isPresent() && theirs.ids().isPresent()) {
      return own.owned().equals(theirs.owned())
          && own.ids().get().isInOrderOf(theirs.ids().get(), own.owned().x1());
    }
    return Stream.of(own, theirs)
        .noneMatch(space -> space instanceof IndexSpace.Block || space.activeCells().isPresent());
  }

  private static Optional<Decomposition> points(GridField field) {
    return GridAccess.state(field.grid()).space().at(field.layout().points()).global();
  }
}
