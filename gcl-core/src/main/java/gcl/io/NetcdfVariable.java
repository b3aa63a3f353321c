package gcl.io;

import gcl.comm.Codec;
import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.TimeUnits;
import gcl.internal.netcdf.Variable;
import gcl.internal.plan.Components;
import gcl.internal.runtime.Agreement;
import gcl.internal.tile.FieldTile;
import gcl.io.ValueDecoder.Choices;
import gcl.io.ValueDecoder.Invalid;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A variable of a {@link NetcdfReader}, and how to read it. It is immutable: each method that says
 * how to read it returns a copy.
 *
 * <p>Values are read as {@code stored * scale_factor + add_offset}. NaN, values equal to {@code
 * _FillValue} or {@code missing_value}, and those never written are missing, and become NaN. A
 * value outside the variable's valid range is an error, unless {@link #invalidAsMissing} or {@link
 * #ignoreValidRange} says what it means. So is a value that the field's type cannot hold; only
 * {@code double} and {@code float} round.
 */
public final class NetcdfVariable {
  /** So far from 0, sums of indices cannot overflow. */
  private static final long MOST_INDEX = 1L << 60;

  private final CollectiveFile file;
  private final SliceReader reader;
  private final VariableSlice slice;
  private final Choices choices;

  NetcdfVariable(SliceReader reader) {
    this.file = reader.file();
    this.reader = reader;
    this.slice = reader.slice();
    this.choices = reader.choices();
  }

  /** Returns the names of the dimensions, slowest first as ncdump prints them. */
  public List<String> dimensions() {
    return slice.variable().dimensions().stream().map(Dimension::name).toList();
  }

  /** Returns the length of a dimension, or of the window that has been taken of it. */
  public long length(String dimension) {
    return slice.window(dimension).length();
  }

  /** Returns the variable's attributes. */
  public Metadata metadata() {
    return new Metadata(slice.variable().attributes());
  }

  /** Takes one index of a dimension, from 0, such as one time or one level. */
  public NetcdfVariable at(String dimension, long index) {
    return with(slice.at(dimension, index));
  }

  /** Takes the point of a dimension that lies at a coordinate, such as 500 hPa. Collective. */
  public NetcdfVariable atCoordinate(String dimension, double coordinate) {
    return lookUp(
        dimension + " at " + coordinate,
        () -> slice.coordinate(dimension),
        points ->
            slice.at(
                dimension,
                points.indexOf(coordinate, Double.POSITIVE_INFINITY, String.valueOf(coordinate))));
  }

  /**
   * Takes the record of a time such as {@code 1995-07-14T12:00}, by the units and the calendar of
   * the variable's time coordinate. A time with no zone is UTC. If the variable has just one time,
   * this only checks it. Collective.
   */
  public NetcdfVariable atTime(String time) {
    Optional<String> dimension = slice.timeDimension().map(Dimension::name);
    Supplier<Variable> coordinate =
        () ->
            dimension
                .map(slice::coordinate)
                .or(() -> slice.cfAxes().scalarTime(slice.variable()))
                .orElseThrow(
                    () ->
                        new IllegalArgumentException(
                            this + " has no dimension of time to choose from; leave out atTime()"));
    return lookUp(
        "the time " + time,
        coordinate,
        points -> {
          TimeUnits units = TimeUnits.of(coordinate.get());
          double wanted = units.coordinate(time);
          String inUnits = coordinate.get().attribute("units").orElseThrow().text();
          int index =
              points.indexOf(
                  wanted, units.oneSecond(), "%s, which is %s %s".formatted(time, wanted, inUnits));
          return dimension.map(name -> slice.at(name, index)).orElse(slice);
        });
  }

  /**
   * Takes the file's indices of a dimension from {@code begin} up to but not including {@code end}.
   * Where longitudes go round the globe, the indices may lie beyond either end, and wrap round.
   */
  public NetcdfVariable range(String dimension, long begin, long end) {
    if (begin >= end || begin < -MOST_INDEX || end > MOST_INDEX) {
      throw new IllegalArgumentException(
          "\"%s\" has no indices from %d up to %d; give the lower one first, and turn them round with reversed()"
              .formatted(dimension, begin, end));
    }
    return with(slice.within(dimension, IndexRange.of(begin, end)));
  }

  /**
   * Takes the points of a dimension from one coordinate to another, both ends included. They come
   * in that order, whatever the file's. Longitudes always run eastward, so 350 to 10 is the same as
   * -10 to 10. Collective.
   */
  public NetcdfVariable between(String dimension, double from, double to) {
    return lookUp(
        "%s from %s to %s".formatted(dimension, from, to),
        () -> slice.coordinate(dimension),
        points -> slice.within(dimension, points.between(from, to)));
  }

  /** Turns a dimension round, or the window that has been taken of it. */
  public NetcdfVariable reversed(String dimension) {
    return with(slice.with(dimension, slice.window(dimension).reversed()));
  }

  /**
   * Has {@link #readInto} fill the ghosts too, as open boundaries need. Those beyond the domain get
   * the values around the window. Along a periodic axis they get what an exchange would give.
   */
  public NetcdfVariable withGhosts() {
    return new NetcdfVariable(reader.andGhosts());
  }

  /**
   * Says which dimension runs along an axis, whatever the file says of it. Without this, a
   * dimension goes along the axis that its coordinate's attributes or its name mark it as, and of
   * the dimensions with no mark the last is x.
   */
  public NetcdfVariable along(Axis axis, String dimension) {
    return with(slice.along(axis, dimension));
  }

  /** Puts this value where the file has none. An integer field with such gaps needs it. */
  public NetcdfVariable missingAs(double value) {
    return with(new Choices(OptionalDouble.of(value), choices.invalid()));
  }

  /**
   * Takes values outside {@code valid_range}, or {@code valid_min} and {@code valid_max}, as
   * missing.
   */
  public NetcdfVariable invalidAsMissing() {
    return with(new Choices(choices.missing(), Invalid.MISSING));
  }

  /** Reads values outside the valid range as they are, for a file whose range is wrong. */
  public NetcdfVariable ignoreValidRange() {
    return with(new Choices(choices.missing(), Invalid.KEPT));
  }

  /**
   * Fills the owned cells of a field, which has the size of the variable or of its windows. One
   * more dimension holds the components, if the field has several. Collective.
   *
   * @throws IllegalArgumentException before any cell is changed, if the variable or one of its
   *     values does not fit the field. Only a damaged chunk of a NetCDF-4 file is found later, as
   *     it is read
   */
  public void readInto(GridField field) {
    file.run(() -> fill(field, Components.ALL));
  }

  /**
   * Is like {@link #readInto(GridField)} for one component, as of a vector that has a variable for
   * each.
   */
  public void readInto(GridField field, int component) {
    file.run(
        () -> {
          int count = field.layout().components();
          if (component < 0 || component >= count) {
            throw new IllegalArgumentException(
                "field \"%s\" has no component %d; choose from 0 to %d"
                    .formatted(field.name(), component, count - 1));
          }
          fill(field, Components.only(component));
        });
  }

  /**
   * Returns a single value or one dimension of values on every rank, such as the times or the
   * latitudes. Collective.
   */
  public double[] values() {
    return file.call(
        () -> {
          Agreement.require(file.comm, List.of(reader.toString()));
          return reader.values();
        });
  }

  /**
   * Returns a single text or one dimension of texts on every rank, such as the names of stations.
   * In a variable of characters, the last dimension runs along each text. Collective.
   */
  public List<String> texts() {
    return file.call(
        () -> {
          Agreement.require(file.comm, List.of("the texts of " + slice));
          return file.errors.fromFirst(
              () -> {
                file.requireOpen();
                return new TextReader(reader.contents(), slice).read();
              },
              List.of(),
              Codec.STRING.list());
        });
  }

  /** Returns a text such as {@code short sst(time, lat=180, lon=360)}. */
  @Override
  public String toString() {
    return slice.variable().toString();
  }

  /** Narrows the slice by the values of a coordinate variable. Collective. */
  private NetcdfVariable lookUp(
      String wanted,
      Supplier<Variable> coordinate,
      Function<Coordinates, VariableSlice> narrowing) {
    return file.call(
        () -> {
          Agreement.require(file.comm, List.of(wanted + " of " + this));
          Coordinates points = reader.coordinates(file.errors.fromEach(coordinate::get));
          return with(file.errors.fromEach(() -> narrowing.apply(points)));
        });
  }

  private void fill(GridField field, Components components) {
    Agreement.require(
        file.comm,
        List.of(
            reader.toString(),
            Schema.fact(field.name(), FieldTile.of(field)),
            components.toString()));
    reader.fill(field, components);
  }

  private NetcdfVariable with(VariableSlice other) {
    return new NetcdfVariable(reader.with(other));
  }

  private NetcdfVariable with(Choices others) {
    return new NetcdfVariable(reader.with(others));
  }
}
