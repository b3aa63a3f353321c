package gcl.io;

import gcl.comm.Communicator;
import gcl.comm.Communicator.Likeness;
import gcl.geometry.Axis;
import gcl.geometry.Decomposition;
import gcl.grid.DistributedField;
import gcl.grid.GridField;
import gcl.internal.field.ElementIds;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.tile.FieldTile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Says what variable a field is stored as. Its dimensions are {@code z}, {@code y} and {@code x},
 * with {@code _face} where it is staggered, then {@code component} if a cell has several. A second
 * length under one name gets that length as a suffix.
 */
final class Schema {
  static final String COMPONENT = "component";

  /** Begins the name of a mesh's dimension, and of the variable that lists its ids. */
  static final String IDS_PREFIX = "gcl_ids_h";

  private static final int MOST_COMPONENTS = 1 << 20;

  private final Map<String, Dimension> firstOfName = new HashMap<>();

  private final UnaryOperator<String> naming;

  /** Keeps the usual names. */
  Schema() {
    this(UnaryOperator.identity());
  }

  /** Has {@code naming} turn each usual name of a dimension into the one in the file. */
  Schema(UnaryOperator<String> naming) {
    this.naming = naming;
  }

  /** Returns the variable that stores a field bit for bit, and only once. */
  Variable variable(String name, FieldTile tile) {
    return new Variable(
        Names.checked(name),
        ValueType.of(tile.field().type()),
        dimensions(tile).stream().map(this::distinct).toList(),
        List.of());
  }

  /** Returns a dimension under a name that no other length has. */
  Dimension distinct(Dimension plain) {
    boolean first = firstOfName.computeIfAbsent(plain.name(), _ -> plain).equals(plain);
    return new Dimension(
        naming.apply(plain.name() + (first ? "" : "_" + plain.length())), plain.length());
  }

  /** Throws unless a field has the type and the points of a variable that this class made. */
  static void requireFit(Variable variable, FieldTile tile) {
    DistributedField field = tile.field();
    List<Dimension> plain =
        variable.dimensions().stream()
            .map(each -> new Dimension(each.name().replaceFirst("_\\d+$", ""), each.length()))
            .toList();
    Optional<ElementIds> ids = tile.ids();
    if (ids.isPresent()
        && !plain.isEmpty()
        && plain.getFirst().name().startsWith(IDS_PREFIX)
        && !plain.getFirst().name().equals(dimension(ids.get()))) {
      throw new IllegalArgumentException(
          "it has \"%s\" for %d ids, and the %d of field \"%s\" are others; use a mesh or a mask with the same ids, on any ranks"
              .formatted(
                  variable.name(), plain.getFirst().length(), ids.get().total(), field.name()));
    }
    if (!plain.isEmpty() && ids.isPresent() != plain.getFirst().name().startsWith(IDS_PREFIX)) {
      throw new IllegalArgumentException(
          "of its \"%s\" and field \"%s\", one has all cells of a grid and the other a list of elements; restore to a field like the saved one, and convert with SparseGrid.copy"
              .formatted(variable.name(), field.name()));
    }
    if (variable.type() != ValueType.of(field.type()) || !plain.equals(dimensions(tile))) {
      throw new IllegalArgumentException(
          "it has %s but the field is %s; use a field of that type, grid and staggering"
              .formatted(variable, describe(tile.name(field.name()), tile)));
    }
  }

  /**
   * Throws unless a field can be read, is on the very ranks that have the file open, and has cells
   * of a sane size.
   */
  static void requireStorable(Communicator comm, FieldTile tile) {
    GridField field = tile.anyPart();
    tile.storage().forEach(part -> part.requireReadable("using it with a file"));
    Likeness likeness = comm.compare(field.grid().communicator());
    if (likeness != Likeness.IDENTICAL && likeness != Likeness.CONGRUENT) {
      throw new IllegalArgumentException(
          "field \"%s\" lies on other ranks than the file; give its grid a file of its own"
              .formatted(field.name()));
    }
    if (field.layout().components() > MOST_COMPONENTS) {
      throw new IllegalArgumentException(
          "field \"%s\" has %d components, and a file takes %d; make them an axis"
              .formatted(field.name(), field.layout().components(), MOST_COMPONENTS));
    }
  }

  /** Returns what all ranks must agree on about a field. */
  static String fact(String name, FieldTile tile) {
    Decomposition grid = tile.cells();
    return "%s cut into %s"
        .formatted(describe(name, tile), grid.axes().stream().map(grid::split).toList());
  }

  /** Returns where a field's cells lie if a variable's values begin at {@code begin}. */
  static ByteLayout byteLayout(GridField field, Variable variable, long begin) {
    long cellBytes = variable.bytes() / field.domain().cells();
    return ByteLayout.dense(begin, field.domain(), field.layout().axes(), cellBytes);
  }

  /** Returns the axes that a field has, slowest first. */
  static List<Axis> axes(GridField field) {
    return ByteLayout.USUAL.stream().filter(field.layout().axes()::contains).toList();
  }

  /** Returns the dimension of a cell's components, if it has several. */
  static Optional<Dimension> components(GridField field) {
    int count = field.layout().components();
    return count > 1 ? Optional.of(new Dimension(COMPONENT, count)) : Optional.empty();
  }

  static Variable describe(String name, FieldTile tile) {
    return new Variable(name, ValueType.of(tile.field().type()), dimensions(tile), List.of());
  }

  /** Returns the name of a mesh's dimension, which tells its ids from any others. */
  static String dimension(ElementIds ids) {
    return "%s%016x".formatted(IDS_PREFIX, ids.digest());
  }

  private static List<Dimension> dimensions(FieldTile tile) {
    GridField field = tile.anyPart();
    List<Dimension> dimensions = new ArrayList<>();
    for (Axis axis : axes(field)) {
      String name = field.staggered().contains(axis) ? axis + "_face" : axis.toString();
      dimensions.add(
          new Dimension(tile.ids().map(Schema::dimension).orElse(name), tile.domain().size(axis)));
    }
    components(field).ifPresent(dimensions::add);
    return dimensions;
  }
}
