package gcl.io;

import gcl.geometry.Axis;
import gcl.internal.field.ActiveCells;
import gcl.internal.field.GridAccess;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.io.CfAxes.Direction;
import gcl.memory.Layout;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The dimensions in space of an output file: their names, their coordinates and their marks.
 *
 * @param names the user's names, by the usual ones
 */
record OutputAxes(
    Map<Axis, Coordinate> coordinates, Map<String, String> names, List<OutputField> fields) {
  /** The attribute that keeps the usual name of a dimension that has been given another. */
  static final String USUAL_NAME = "gcl_dimension";

  /** The attributes that mark an axis. */
  static final String MARKS = "axis|cartesian_axis";

  /** The dimension of a mesh, and the variable that lists its ids. */
  static final String ELEMENT = "element";

  private static final String FACES = "_face";

  /** What the user has said of an axis. */
  record Coordinate(DoubleUnaryOperator position, Metadata attributes) {
    static final Coordinate PLAIN = new Coordinate(cells -> cells, Metadata.NONE);

    /** Leaves out the function, which the ranks cannot compare. */
    @Override
    public String toString() {
      return attributes.toString();
    }
  }

  /** A vertical dimension that the user has given to some fields. */
  record Levels(String name, Coordinate coordinate) {}

  /** Is given coordinates as the file stores them, from the index {@code first} on. */
  interface Sink {
    void accept(Variable variable, long first, MemorySegment bytes) throws IOException;
  }

  /** A dimension, and what lies along it. */
  private record GridDimension(
      Dimension dimension, String usualName, Axis axis, boolean isFaces, Coordinate coordinate) {}

  /** Returns the user's name for a dimension, or else the usual one. */
  String name(String usual) {
    return names.getOrDefault(usual, usual);
  }

  /** Returns the dimensions of a field's points, slowest first. */
  List<Dimension> dimensions(OutputField field) {
    if (field.tile().ids().isPresent()) {
      return List.of(new Dimension(ELEMENT, field.tile().domain().size(Axis.X)));
    }
    return Schema.axes(field.tile().anyPart()).stream()
        .map(axis -> along(field, axis).dimension)
        .toList();
  }

  /** Returns a coordinate variable for each dimension. */
  List<Variable> variables() {
    return all().stream().map(OutputAxes::variable).toList();
  }

  /** Throws if a name is for a dimension that the file lacks, other than a whole axis. */
  void requireNamedIn(List<Variable> variables) {
    Set<String> present =
        variables.stream()
            .flatMap(each -> each.dimensions().stream())
            .map(Dimension::name)
            .collect(Collectors.toCollection(LinkedHashSet::new));
    names.forEach(
        (usual, name) -> {
          if (!usual.matches("time|[xyz]")
              && Stream.of("", FACES, "_tile0", FACES + "_tile0")
                  .noneMatch(suffix -> present.contains(name + suffix))) {
            throw new IllegalArgumentException(
                "it has no dimension \"%s\" to rename; it has %s".formatted(usual, present));
          }
        });
  }

  /** Works out all coordinates, a stretch at a time. */
  void forEachStretch(Header header, Sink sink) throws IOException {
    for (GridDimension named : all()) {
      Variable variable = header.require(named.dimension.name());
      long length = named.dimension.length();
      for (long first = 0; first < length; first += ByteLayout.PIECE_BYTES / Double.BYTES) {
        int count = (int) Math.min(ByteLayout.PIECE_BYTES / Double.BYTES, length - first);
        var bytes = MemorySegment.ofArray(new byte[count * Double.BYTES]);
        for (int n = 0; n < count; n++) {
          double value = position(named, first + n);
          ValueType.DOUBLE.set(bytes, (long) n * Double.BYTES, Double.doubleToLongBits(value));
        }
        sink.accept(variable, first, bytes);
      }
    }
  }

  /**
   * Returns the attributes of the ids. A sparse grid's are positions in the whole grid, which CF
   * calls compression by gathering.
   */
  Metadata ofElements() {
    String gathered =
        all().stream().map(each -> each.dimension.name()).collect(Collectors.joining(" "));
    if (gathered.isEmpty() && !coordinates.isEmpty()) {
      throw new IllegalArgumentException(
          "a mesh or particles have no axis for coordinate(); add their positions as a field");
    }
    return gathered.isEmpty() ? Metadata.NONE : Metadata.of("compress", gathered);
  }

  private List<GridDimension> all() {
    return fields.stream()
        .flatMap(
            each -> GridAccess.state(each.tile().anyPart().grid()).space().activeCells().stream())
        .findFirst()
        .map(this::ofSparseGrid)
        .orElseGet(this::ofDenseFields);
  }

  private List<GridDimension> ofSparseGrid(ActiveCells cells) {
    return cells.axes().reversed().stream()
        .map(
            axis ->
                new GridDimension(
                    new Dimension(Names.checked(name(axis.toString())), cells.domain().size(axis)),
                    axis.toString(),
                    axis,
                    /* isFaces= */ false,
                    coordinates.getOrDefault(axis, Coordinate.PLAIN)))
        .toList();
  }

  private List<GridDimension> ofDenseFields() {
    return ByteLayout.USUAL.stream()
        .flatMap(
            axis ->
                fields.stream()
                    .filter(
                        each -> each.tile().ids().isEmpty() && each.layout().axes().contains(axis))
                    .map(each -> along(each, axis)))
        .distinct()
        .toList();
  }

  private GridDimension along(OutputField output, Axis axis) {
    Layout layout = output.layout();
    OptionalInt count = axis == Axis.Z ? layout.points().levels() : OptionalInt.empty();
    Optional<Levels> own = output.levels().filter(_ -> axis == Axis.Z);
    Coordinate coordinate =
        own.map(Levels::coordinate)
            .orElse(
                count.isPresent()
                    ? Coordinate.PLAIN
                    : coordinates.getOrDefault(axis, Coordinate.PLAIN));
    boolean isFaces = layout.staggered().contains(axis);
    String suffix = isFaces ? FACES : "";
    String centres = axis + (count.isPresent() ? "_" + count.getAsInt() : "");
    String name =
        own.map(levels -> levels.name + suffix)
            .orElse(names.getOrDefault(centres + suffix, name(centres) + suffix));
    boolean isOfOneTile =
        count.isEmpty()
            && output.tile().blocks().tiles().stream()
                    .map(tile -> tile.domain().size(axis))
                    .distinct()
                    .count()
                > 1;
    var dimension =
        new Dimension(
            Names.checked(isOfOneTile ? output.tile().name(name) : name),
            output.tile().domain().size(axis));
    return new GridDimension(dimension, centres + suffix, axis, isFaces, coordinate);
  }

  private static Variable variable(GridDimension named) {
    Metadata given = named.coordinate.attributes;
    var plain =
        new Variable(
            named.dimension.name(),
            ValueType.DOUBLE,
            List.of(named.dimension),
            given.ofVariable(ValueType.DOUBLE));
    Metadata all = given.or(cfAxes(plain, named.axis));
    if (!named.dimension.name().equals(named.usualName)) {
      all = all.with(USUAL_NAME, named.usualName);
    }
    return plain.withAttributes(all.ofVariable(ValueType.DOUBLE));
  }

  /**
   * Marks a coordinate as its attributes do, or else as the grid's axis. ParaView bends a grid with
   * the axes X and Y round a globe, so unless that is right they are in lower case, which CF
   * allows. Tools that want capitals then find GFDL's attribute.
   */
  private static Metadata cfAxes(Variable coordinate, Axis axis) {
    Direction direction = CfAxes.marked(coordinate).orElse(Direction.of(axis));
    String letter = direction.name().substring(0, 1);
    boolean isHorizontal = direction == Direction.X || direction == Direction.Y;
    return isHorizontal && !CfAxes.isInDegrees(coordinate)
        ? Metadata.of("axis", direction.toString()).with("cartesian_axis", letter)
        : Metadata.of("axis", letter);
  }

  /** Only rank 0 calls the user's function, so its failure is made one that all ranks share. */
  private static double position(GridDimension named, long index) {
    double cells = (double) index + (named.isFaces ? 0 : 0.5);
    try {
      return named.coordinate.position.applyAsDouble(cells);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "the function for the coordinates of %s threw %s; make it accept %s"
              .formatted(named.axis, e, cells),
          e);
    }
  }
}
