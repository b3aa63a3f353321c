package gcl.io;

import gcl.geometry.Axis;
import gcl.internal.netcdf.Attribute;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.FileKind;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * What a file says about its dimensions, by the CF conventions and by customary names: which axis
 * each runs along, and whether its points are the cells' centres or their faces.
 */
final class CfAxes {
  /** The axes that CF knows, with what marks them. The patterns match lower case. */
  enum Direction {
    X(
        "x|lon|geox",
        "(grid_)?longitude|projection_x_(angular_)?coordinate",
        "degrees?_?e(ast)?",
        "x|lon|longitude|rlon|west_east"),
    Y(
        "y|lat|geoy",
        "(grid_)?latitude|projection_y_(angular_)?coordinate",
        "degrees?_?n(orth)?",
        "y|lat|latitude|rlat|south_north"),
    Z(
        "z|height|pressure|geoz",
        "altitude|(geopotential_)?height|height_above_.*|depth|depth_below_.*|model_level_number"
            + "|(air|sea_water)_pressure|(atmosphere|ocean)_.*_coordinate(_g[12])?",
        "[hk]?pa|(hecto|kilo)?pascals?|(m|d|milli|deci)?bars?|mb|atm|level|layer|sigma_level",
        "z|lev|plev|level|depth|height|bottom_top"),
    TIME("t|time", "time|forecast_(period|reference_time)", "\\w+ +since .*", "time");

    private final String axisAttribute;
    private final String standardName;
    private final String units;
    private final String name;

    Direction(String axisAttribute, String standardName, String units, String name) {
      this.axisAttribute = axisAttribute;
      this.standardName = standardName;
      this.units = units;
      this.name = "(" + name + ")(_.*)?";
    }

    static Direction of(Axis axis) {
      return valueOf(axis.name());
    }

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  /** CF's attribute, and those of GFDL's models and netCDF-Java. */
  private static final List<String> AXIS_ATTRIBUTES =
      List.of("axis", "cartesian_axis", "_CoordinateAxisType");

  /** Our own mark of the faces, and WRF's. */
  private static final String FACES = "(?i)_(face|stag)(?=(_\\d+)?$)";

  private final Header header;
  private final boolean ownFile;

  CfAxes(Header header, FileKind kind) {
    this.header = header;
    this.ownFile =
        kind == FileKind.CHECKPOINT
            || OutputContents.hasVersion(header)
            || (kind == FileKind.OUTPUT
                && header.dimensions().stream().allMatch(this::hasOwnCoordinate));
  }

  /**
   * Returns whether this library wrote the file. The usual names of its dimensions are then the
   * axes of a grid, whatever a solver has made those stand for.
   */
  boolean isOwnFile() {
    return ownFile;
  }

  /** Returns the axis of one of a variable's dimensions, if the file tells it. */
  Optional<Direction> direction(Variable variable, Dimension dimension) {
    Optional<Direction> named = find(each -> lower(usualName(dimension)).matches(each.name));
    if (ownFile && named.isPresent()) {
      return named;
    }
    return coordinate(variable, dimension.name(), dimension)
        .flatMap(CfAxes::marked)
        .or(() -> auxiliary(variable, dimension))
        .or(() -> named);
  }

  /** Returns the coordinate variable of one of a variable's dimensions, if it has one. */
  Optional<Variable> coordinate(Variable variable, Dimension dimension) {
    return coordinate(variable, dimension.name(), dimension);
  }

  /** Returns the single time of a variable that has no dimension for it, if the file tells it. */
  Optional<Variable> scalarTime(Variable variable) {
    return Stream.concat(auxiliaryNames(variable), Stream.of("time"))
        .flatMap(name -> header.variableNear(variable, name).stream())
        .filter(each -> each.dimensions().isEmpty() && has(each, "units", Direction.TIME.units))
        .filter(each -> !has(each, "standard_name", "forecast_.*"))
        .findFirst();
  }

  /** Returns whether a coordinate variable holds degrees of longitude. */
  static boolean isLongitude(Variable coordinate) {
    boolean inDegrees =
        coordinate.attribute("units").isEmpty() || has(coordinate, "units", "deg(ree)?s?");
    return has(coordinate, "units", Direction.X.units)
        || (inDegrees
            && (has(coordinate, "standard_name", "(grid_)?longitude")
                || lower(coordinate.name()).matches("(.*/)?(lon|longitude|rlon)(_.*)?")));
  }

  /** Returns whether a coordinate variable holds degrees east or north. */
  static boolean isInDegrees(Variable coordinate) {
    return has(coordinate, "units", Direction.X.units + "|" + Direction.Y.units);
  }

  /** Returns whether the points of a dimension are known to be faces. */
  boolean isFaces(Dimension dimension) {
    return !centres(dimension).equals(usualName(dimension));
  }

  /** Returns whether they are known to be centres. Many models put both on one dimension. */
  boolean isCentres(Dimension dimension) {
    return !isFaces(dimension)
        && (ownFile
            || header.dimensions().stream()
                .anyMatch(other -> isFaces(other) && centres(other).equals(dimension.name())));
  }

  private String centres(Dimension dimension) {
    return usualName(dimension).replaceFirst(FACES, "");
  }

  private String usualName(Dimension dimension) {
    return header
        .variable(dimension.name())
        .flatMap(coordinate -> coordinate.attribute(OutputAxes.USUAL_NAME))
        .map(Attribute::text)
        .orElse(dimension.name());
  }

  private boolean hasOwnCoordinate(Dimension dimension) {
    return dimension.name().startsWith(Schema.COMPONENT)
        || header
            .variable(dimension.name())
            .filter(
                each ->
                    each.dimensions().equals(List.of(dimension)) && each.type() == ValueType.DOUBLE)
            .isPresent();
  }

  private Optional<Variable> coordinate(Variable of, String name, Dimension along) {
    return header.variableNear(of, name).filter(each -> each.dimensions().equals(List.of(along)));
  }

  /** A row of stations has both a latitude and a longitude, and so runs along neither. */
  private Optional<Direction> auxiliary(Variable variable, Dimension dimension) {
    List<Direction> found =
        auxiliaryNames(variable)
            .flatMap(name -> coordinate(variable, name, dimension).flatMap(CfAxes::marked).stream())
            .distinct()
            .toList();
    return found.size() == 1 ? Optional.of(found.getFirst()) : Optional.empty();
  }

  private static Stream<String> auxiliaryNames(Variable variable) {
    return variable.attribute("coordinates").stream()
        .flatMap(names -> Arrays.stream(names.text().split("\\s+", -1)));
  }

  /** Returns the axis that a coordinate variable's attributes tell. */
  static Optional<Direction> marked(Variable coordinate) {
    return find(each ->
            AXIS_ATTRIBUTES.stream().anyMatch(name -> has(coordinate, name, each.axisAttribute)))
        .or(() -> find(each -> has(coordinate, "standard_name", each.standardName)))
        .or(() -> find(each -> has(coordinate, "units", each.units)))
        .or(() -> Optional.of(Direction.Z).filter(_ -> has(coordinate, "positive", "up|down")));
  }

  private static boolean has(Variable variable, String attribute, String pattern) {
    return variable
        .attribute(attribute)
        .map(Attribute::text)
        .filter(text -> lower(text.strip()).matches(pattern))
        .isPresent();
  }

  private static Optional<Direction> find(Predicate<Direction> test) {
    return Arrays.stream(Direction.values()).filter(test).findFirst();
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
