package gcl.io;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.io.AxisMarks.Direction;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.DoubleUnaryOperator;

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

  private static final String FACES = "_face";

  /** What the user has said of an axis. The name is empty unless it is of a field's own levels. */
  record Coordinate(String name, DoubleUnaryOperator position, Metadata attributes) {
    static final Coordinate PLAIN = new Coordinate("", cells -> cells, Metadata.NONE);

    /** Leaves out the function, which the ranks cannot compare. */
    @Override
    public String toString() {
      return name + attributes;
    }
  }

  /** Is given coordinates as the file stores them, from the index {@code first} on. */
  interface Sink {
    void accept(Variable variable, long first, MemorySegment bytes) throws IOException;
  }

  /** A dimension, and what lies along it. */
  private record Line(
      Dimension dimension, String usualName, Axis axis, boolean isFaces, Coordinate coordinate) {}

  /** Returns the user's name for a dimension, or else the usual one. */
  String name(String usual) {
    return names.getOrDefault(usual, usual);
  }

  /** Returns the dimensions of a field's points, slowest first. */
  List<Dimension> dimensions(OutputField field) {
    return Schema.axes(field.field()).stream().map(axis -> line(field, axis).dimension).toList();
  }

  /** Returns a coordinate variable for each dimension. */
  List<Variable> variables() {
    return lines().stream().map(OutputAxes::variable).toList();
  }

  /** Works out all coordinates, a stretch at a time. */
  void forEachStretch(Header header, Sink sink) throws IOException {
    for (Line line : lines()) {
      Variable variable = header.require(line.dimension.name());
      long length = line.dimension.length();
      for (long first = 0; first < length; first += Placement.TILE_BYTES / Double.BYTES) {
        int count = (int) Math.min(Placement.TILE_BYTES / Double.BYTES, length - first);
        var bytes = MemorySegment.ofArray(new byte[count * Double.BYTES]);
        for (int n = 0; n < count; n++) {
          double value = position(line, first + n);
          bytes.setAtIndex(ValueType.EIGHT_BYTES, n, Double.doubleToLongBits(value));
        }
        sink.accept(variable, first, bytes);
      }
    }
  }

  private List<Line> lines() {
    return Placement.USUAL.stream()
        .flatMap(
            axis ->
                fields.stream()
                    .filter(each -> each.field().layout().axes().contains(axis))
                    .map(each -> line(each, axis)))
        .distinct()
        .toList();
  }

  private Line line(OutputField output, Axis axis) {
    GridField field = output.field();
    OptionalInt count = axis == Axis.Z ? field.layout().points().levels() : OptionalInt.empty();
    Optional<Coordinate> own = output.levels().filter(_ -> axis == Axis.Z);
    Coordinate coordinate =
        own.orElse(
            count.isPresent()
                ? Coordinate.PLAIN
                : coordinates.getOrDefault(axis, Coordinate.PLAIN));
    boolean isFaces = field.staggered().contains(axis);
    String suffix = isFaces ? FACES : "";
    String centres = axis + (count.isPresent() ? "_" + count.getAsInt() : "");
    String name =
        own.map(levels -> levels.name + suffix)
            .orElse(names.getOrDefault(centres + suffix, name(centres) + suffix));
    var dimension = new Dimension(Names.checked(name), field.domain().size(axis));
    return new Line(dimension, centres + suffix, axis, isFaces, coordinate);
  }

  private static Variable variable(Line line) {
    Metadata given = line.coordinate.attributes;
    var plain =
        new Variable(
            line.dimension.name(),
            ValueType.DOUBLE,
            List.of(line.dimension),
            given.ofVariable(ValueType.DOUBLE));
    Metadata all = given.or(marks(plain, line.axis));
    if (!line.dimension.name().equals(line.usualName)) {
      all = all.with(USUAL_NAME, line.usualName);
    }
    return plain.withAttributes(all.ofVariable(ValueType.DOUBLE));
  }

  /**
   * Marks a coordinate as its attributes do, or else as the grid's axis. ParaView bends a grid with
   * the axes X and Y round a globe, so unless that is right they are in lower case, which CF
   * allows. Tools that want capitals then find GFDL's attribute.
   */
  private static Metadata marks(Variable coordinate, Axis axis) {
    Direction direction = AxisMarks.marked(coordinate).orElse(Direction.of(axis));
    String letter = direction.name().substring(0, 1);
    boolean isHorizontal = direction == Direction.X || direction == Direction.Y;
    return isHorizontal && !AxisMarks.isInDegrees(coordinate)
        ? Metadata.of("axis", direction.toString()).with("cartesian_axis", letter)
        : Metadata.of("axis", letter);
  }

  /** Only rank 0 calls the user's function, so its failure is made one that all ranks share. */
  private static double position(Line line, long index) {
    double cells = (double) index + (line.isFaces ? 0 : 0.5);
    try {
      return line.coordinate.position.applyAsDouble(cells);
    } catch (RuntimeException e) {
      throw new IllegalArgumentException(
          "the function for the coordinates of %s threw %s; make it accept %s"
              .formatted(line.axis, e, cells),
          e);
    }
  }
}
