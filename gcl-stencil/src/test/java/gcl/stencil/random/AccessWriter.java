package gcl.stencil.random;

import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Writes the source of one body's reads and writes, all of which the library has to accept. */
final class AccessWriter {
  private final Dice dice;
  private final GridShape grid;
  private final Set<Feature> features;
  private final Cover cover;
  private final int reach;
  private final List<FieldShape> readable;
  private final Set<FieldShape> read = new HashSet<>();
  private int indexTests;

  /** No unguarded read is more than {@code reach} cells away. */
  AccessWriter(
      Dice dice,
      GridShape grid,
      List<FieldShape> fields,
      Set<Feature> features,
      Cover cover,
      int reach) {
    this.dice = dice;
    this.grid = grid;
    this.features = features;
    this.cover = cover;
    this.reach = reach;
    indexTests = dice.percent(3) ? 12 : dice.between(1, 4);
    readable = fields.stream().filter(this::isReadable).toList();
  }

  static String indexName(Axis axis) {
    return List.of("i", "j", "k").get(axis.index());
  }

  /**
   * Returns the axes whose indices the body may use. Any other would make it run along that too.
   */
  List<Axis> axes() {
    return cover.anchor().axes();
  }

  /**
   * Returns whether another test of an index is allowed. Each multiplies the kernels to compile.
   */
  boolean mayTestIndex() {
    return indexTests-- > 0;
  }

  /** Returns the fields that have been read so far, in code that may be dead. */
  Set<FieldShape> fieldsRead() {
    return read;
  }

  /** Returns a field that may be read, and prefers the inputs. */
  FieldShape anyField() {
    FieldShape field = dice.among(readable);
    return cover.outputs().contains(field) && cover.sweep().isEmpty()
        ? dice.among(readable)
        : field;
  }

  String ownCell(FieldShape field) {
    return field.name() + ".get(" + arguments(field, ownIndices(field)) + ")";
  }

  String write(FieldShape field, String value) {
    return "%s.set(%s, (%s) %s);"
        .formatted(field.name(), arguments(field, ownIndices(field)), field.keyword(), value);
  }

  String read(FieldShape field, Scope scope) {
    read.add(field);
    List<String> indices = ownIndices(field);
    List<Guard> guards = new ArrayList<>();
    for (Axis axis : field.axes()) {
      if (!cover.outputs().contains(field) || cover.sweeps(axis)) {
        indices.set(axis.index(), index(field, axis, scope, guards));
      }
    }
    String value = field.name() + ".get(" + arguments(field, indices) + ")";
    for (Guard guard : guards) {
      value =
          dice.percent(50)
              ? "(%s ? %s : 1)".formatted(guard.inside(), value)
              : "(%s ? 2 : %s)".formatted(guard.outside(), value);
    }
    return value;
  }

  /** A test of an index, and its opposite. */
  private record Guard(String inside, String outside) {}

  private String index(FieldShape field, Axis axis, Scope scope, List<Guard> guards) {
    String name = indexName(axis);
    boolean whole = !grid.isSplit(axis);
    if (!cover.anchor().has(axis)
        || (whole && features.contains(Feature.GUARDS) && dice.percent(6))) {
      return "" + dice.between(0, grid.size(axis) - 1);
    }
    int least = -Math.min(reach, field.halo().minus(axis) - cover.margin().minus(axis));
    int most = Math.min(reach, spareAbove(field, axis));
    boolean ownedOnly = cover.margin().minus(axis) + cover.margin().plus(axis) == 0;
    if (ownedOnly && features.contains(Feature.GUARDS) && dice.percent(15) && mayTestIndex()) {
      return guarded(axis, whole ? dice.between(-3, 3) : dice.between(least, most), guards);
    }
    for (Scope.Counter counter : scope.counters()) {
      if (least <= counter.least() && counter.most() <= most && dice.percent(35)) {
        return name + " + " + counter.name();
      }
    }
    return dice.percent(cover.sweeps(axis) ? 20 : 50)
        ? name
        : plus(name, dice.between(least, most));
  }

  /** Returns an index that never leaves the domain, either clamped or with a guard. */
  private String guarded(Axis axis, int offset, List<Guard> guards) {
    String name = indexName(axis);
    String moved = plus(name, offset);
    int size = grid.size(axis);
    if (dice.percent(30)) {
      return offset < 0
          ? "Math.max(%s, 0)".formatted(moved)
          : "Math.min(%s, %d)".formatted(moved, size - 1);
    }
    if (offset == -1 && dice.percent(60)) {
      guards.add(new Guard(name + " != 0", name + " == 0"));
    } else if (offset < 0) {
      guards.add(new Guard(moved + " >= 0", name + " < " + -offset));
    } else {
      guards.add(new Guard(name + " < " + (size - offset), size + " <= " + moved));
    }
    return moved;
  }

  /** Returns the greatest offset that stays in the halo, from the last point that is covered. */
  private int spareAbove(FieldShape field, Axis axis) {
    int lastFace = lacksLastFace(field, axis) && !grid.periodic().contains(axis) ? 1 : 0;
    return field.halo().plus(axis) - cover.margin().plus(axis) - lastFace;
  }

  private boolean lacksLastFace(FieldShape field, Axis axis) {
    return cover.anchor().staggered().contains(axis) && !field.staggered().contains(axis);
  }

  private boolean isReadable(FieldShape field) {
    // A reduction covers the points that all its fields have, which must be the anchor's.
    boolean reduces = cover.outputs().isEmpty();
    return field.axes().stream()
        .noneMatch(axis -> spareAbove(field, axis) < 0 || (reduces && lacksLastFace(field, axis)));
  }

  private static List<String> ownIndices(FieldShape field) {
    List<String> indices = new ArrayList<>(List.of("0", "0", "0"));
    field.axes().forEach(axis -> indices.set(axis.index(), indexName(axis)));
    return indices;
  }

  /** Returns the arguments of any of the accessors that the field allows. */
  private String arguments(FieldShape field, List<String> indices) {
    if (dice.percent(field.components() > 1 ? 85 : 5)) {
      return String.join(", ", indices) + ", " + dice.between(0, field.components() - 1);
    }
    int fewest = field.has(Z) ? 3 : field.has(Y) ? 2 : 1;
    return String.join(", ", indices.subList(0, dice.between(fewest, 3)));
  }

  private static String plus(String name, int offset) {
    return offset == 0 ? name : name + (offset < 0 ? " - " : " + ") + Math.abs(offset);
  }
}
