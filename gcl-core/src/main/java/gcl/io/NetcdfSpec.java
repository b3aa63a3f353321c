package gcl.io;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.io.OutputContents.Coordinate;
import gcl.io.OutputContents.Entry;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;

/**
 * The description of an output file, from {@link NetcdfWriter#to}. It is immutable: each method
 * returns a copy, and {@link #create} or {@link #resume} opens the file. Its fields lie on grids of
 * one size.
 */
public final class NetcdfSpec {
  private final Path path;
  private final OutputContents contents;

  NetcdfSpec(Path path) {
    this(path, new OutputContents(Metadata.NONE, Metadata.NONE, Map.of(), List.of()));
  }

  private NetcdfSpec(Path path, OutputContents contents) {
    this.path = path;
    this.contents = contents;
  }

  /** Adds to the file's own attributes, such as its {@code title}. */
  public NetcdfSpec metadata(Metadata attributes) {
    return new NetcdfSpec(
        path,
        new OutputContents(
            contents.global().and(attributes),
            contents.time(),
            contents.coordinates(),
            contents.entries()));
  }

  /** Adds to the attributes of the time axis, such as its {@code units}. */
  public NetcdfSpec time(Metadata attributes) {
    return new NetcdfSpec(
        path,
        new OutputContents(
            contents.global(),
            contents.time().and(attributes),
            contents.coordinates(),
            contents.entries()));
  }

  /**
   * Gives an axis its coordinates, which by default count cells.
   *
   * @param position turns a distance in cells from the axis's start into a coordinate: cell {@code
   *     i} has its centre at {@code i + 0.5} and its lower face at {@code i}. Rank 0 calls it.
   */
  public NetcdfSpec coordinate(Axis axis, DoubleUnaryOperator position, Metadata attributes) {
    var coordinates = new TreeMap<>(contents.coordinates());
    coordinates.put(axis, new Coordinate(position, attributes));
    return new NetcdfSpec(
        path,
        new OutputContents(contents.global(), contents.time(), coordinates, contents.entries()));
  }

  /** Adds fields that are written at each time, under their own names and with no attributes. */
  public NetcdfSpec fields(GridField... fields) {
    return with(
        Arrays.stream(fields)
            .map(field -> new Entry(field.name(), field, Metadata.NONE, true))
            .toArray(Entry[]::new));
  }

  /** Adds a field that is written at each time, under its own name. */
  public NetcdfSpec field(GridField field, Metadata attributes) {
    return field(field.name(), field, attributes);
  }

  /** Adds a field that is written at each time, under another name. */
  public NetcdfSpec field(String name, GridField field, Metadata attributes) {
    return with(new Entry(name, field, attributes, true));
  }

  /** Adds a field that is written once, as the file is created, under its own name. */
  public NetcdfSpec constant(GridField field, Metadata attributes) {
    return constant(field.name(), field, attributes);
  }

  /** Adds a field that is written once, under another name. */
  public NetcdfSpec constant(String name, GridField field, Metadata attributes) {
    return with(new Entry(name, field, attributes, false));
  }

  /**
   * Creates the file. An earlier output at the path is kept beside it, as {@code
   * NAME.superseded-N.nc}. Collective over the fields' ranks.
   *
   * @throws IllegalArgumentException if the path has a file of another kind, or another writer
   */
  public NetcdfWriter create() {
    return NetcdfWriter.open(path, contents, false);
  }

  /**
   * Goes on with the file of an earlier run, or creates it if there is none. The first {@link
   * NetcdfWriter#append} moves the records of that time and later to {@code NAME.superseded-N.nc}.
   * Collective over the fields' ranks.
   *
   * @throws IllegalArgumentException if the file has other variables, attributes, coordinates or
   *     constants, is of another kind, or has another writer
   */
  public NetcdfWriter resume() {
    return NetcdfWriter.open(path, contents, true);
  }

  private NetcdfSpec with(Entry... more) {
    var entries = new ArrayList<>(contents.entries());
    entries.addAll(List.of(more));
    return new NetcdfSpec(
        path,
        new OutputContents(contents.global(), contents.time(), contents.coordinates(), entries));
  }
}
