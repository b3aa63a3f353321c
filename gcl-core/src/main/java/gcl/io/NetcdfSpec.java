package gcl.io;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.io.OutputContents.Coordinate;
import gcl.io.OutputContents.Entry;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.Stream;

/**
 * The description of an output file, from {@link NetcdfWriter#to}. It is immutable: each method
 * returns a copy, and {@link #create} or {@link #resume} opens the file. Its fields lie on grids of
 * one size.
 */
public final class NetcdfSpec {
  private final Path path;
  private final Metadata global;
  private final Metadata time;
  private final Map<Axis, Coordinate> coordinates;
  private final List<Entry> entries;

  NetcdfSpec(Path path) {
    this(path, Metadata.NONE, Metadata.NONE, Map.of(), List.of());
  }

  private NetcdfSpec(
      Path path,
      Metadata global,
      Metadata time,
      Map<Axis, Coordinate> coordinates,
      List<Entry> entries) {
    this.path = path;
    this.global = global;
    this.time = time;
    this.coordinates = coordinates;
    this.entries = entries;
  }

  /** Adds to the file's own attributes, such as its {@code title}. */
  public NetcdfSpec metadata(Metadata attributes) {
    return new NetcdfSpec(path, global.and(attributes), time, coordinates, entries);
  }

  /** Adds to the attributes of the time axis, such as its {@code units}. */
  public NetcdfSpec time(Metadata attributes) {
    return new NetcdfSpec(path, global, time.and(attributes), coordinates, entries);
  }

  /**
   * Gives an axis its coordinates, which by default count cells.
   *
   * @param position turns a distance in cells from the axis's start into a coordinate: cell {@code
   *     i} has its centre at {@code i + 0.5} and its lower face at {@code i}. Rank 0 calls it.
   */
  public NetcdfSpec coordinate(Axis axis, DoubleUnaryOperator position, Metadata attributes) {
    var more = new TreeMap<>(coordinates);
    more.put(axis, new Coordinate(position, attributes));
    return new NetcdfSpec(path, global, time, more, entries);
  }

  /** Adds fields that are written at each time, under their own names and with no attributes. */
  public NetcdfSpec fields(GridField... fields) {
    return with(
        Arrays.stream(fields).map(field -> new Entry(field.name(), field, Metadata.NONE, true)));
  }

  /** Adds a field that is written at each time, under its own name. */
  public NetcdfSpec field(GridField field, Metadata attributes) {
    return field(field.name(), field, attributes);
  }

  /** Adds a field that is written at each time, under another name. */
  public NetcdfSpec field(String name, GridField field, Metadata attributes) {
    return with(Stream.of(new Entry(name, field, attributes, true)));
  }

  /** Adds a field that is written once, as the file is created, under its own name. */
  public NetcdfSpec constant(GridField field, Metadata attributes) {
    return constant(field.name(), field, attributes);
  }

  /** Adds a field that is written once, under another name. */
  public NetcdfSpec constant(String name, GridField field, Metadata attributes) {
    return with(Stream.of(new Entry(name, field, attributes, false)));
  }

  /**
   * Creates the file. An earlier output at the path is kept beside it, as {@code NAME.superseded-N}
   * with the path's {@code .nc}, if it has one. Collective over the fields' ranks.
   *
   * @throws IllegalArgumentException if the path has a file of another kind, or another writer
   */
  public NetcdfWriter create() {
    return open(/* resuming= */ false);
  }

  /**
   * Goes on with the file of an earlier run, or creates it if there is none. The first {@link
   * NetcdfWriter#append} moves the records of that time and later to a file named as in {@link
   * #create}. Collective over the fields' ranks.
   *
   * @throws IllegalArgumentException if the file has other variables, attributes, coordinates or
   *     constants, is of another kind, or has another writer
   */
  public NetcdfWriter resume() {
    return open(/* resuming= */ true);
  }

  private NetcdfSpec with(Stream<Entry> more) {
    List<Entry> all = Stream.concat(entries.stream(), more).toList();
    return new NetcdfSpec(path, global, time, coordinates, all);
  }

  private NetcdfWriter open(boolean resuming) {
    var contents = new OutputContents(global, time, coordinates, entries);
    return JointFile.handTo(
        contents.communicator(), path, "write", file -> new NetcdfWriter(file, contents, resuming));
  }
}
