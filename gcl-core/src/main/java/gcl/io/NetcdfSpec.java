package gcl.io;

import gcl.comm.Communicator;
import gcl.geometry.Axis;
import gcl.grid.DistributedField;
import gcl.grid.LongField;
import gcl.internal.field.GridAccess;
import gcl.internal.netcdf.Names;
import gcl.internal.tile.IdOrder;
import gcl.io.OutputAxes.Coordinate;
import gcl.io.OutputField.Role;
import gcl.memory.ScalarType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The description of an output file, from {@link NetcdfWriter#to}. It is immutable: each method
 * returns a copy, and {@link #create} or {@link #resume} opens the file. Its fields lie on grids of
 * one size. Tile N of a field of several tiles becomes a variable of its own, {@code NAME_tileN}.
 * Fields of a mesh are stored by ascending id, along the dimension {@code element}.
 *
 * <p>The attributes of a field of doubles or floats are applied: it is stored as {@code (value -
 * add_offset) / scale_factor}, with {@code _FillValue} for NaN. A field of whole numbers counts as
 * packed already.
 */
public final class NetcdfSpec {
  private static final String USUAL_DIMENSIONS = "time|([xy]|z(_\\d+)?)(_face)?|component(_\\d+)?";

  private final Path path;

  // Changed only on a new copy, before it is returned.
  private final Map<Axis, Coordinate> coordinates = new TreeMap<>();
  private final Map<String, String> dimensionNames = new TreeMap<>();
  private final SequencedMap<String, Metadata> series = new LinkedHashMap<>();
  private final List<OutputField> fields = new ArrayList<>();
  private Metadata global = Metadata.NONE;
  private Metadata time = Metadata.NONE;
  private Optional<Communicator> communicator = Optional.empty();
  private boolean writesBehind;

  NetcdfSpec(Path path) {
    this.path = path;
  }

  /** Adds to the file's own attributes, such as its {@code title}. */
  public NetcdfSpec metadata(Metadata attributes) {
    return with(copy -> copy.global = global.and(attributes));
  }

  /** Adds to the attributes of the time axis, such as its {@code units}. */
  public NetcdfSpec time(Metadata attributes) {
    return with(copy -> copy.time = time.and(attributes));
  }

  /**
   * Gives each record a start and an end, as a mean over time has. {@link NetcdfWriter#append} then
   * takes them as {@code Metadata.of("time_bounds", start, end)}.
   */
  public NetcdfSpec timeBounds() {
    return series(OutputContents.TIME_BOUNDS, Metadata.NONE);
  }

  /**
   * Gives a dimension and its coordinate variable another name. The faces of an axis follow its
   * centres, unless they are named too.
   *
   * @param usual such as {@code time}, {@code x}, {@code x_face}, {@code z_4} or {@code component}
   */
  public NetcdfSpec dimension(String usual, String name) {
    if (!usual.matches(USUAL_DIMENSIONS)) {
      throw new IllegalArgumentException(
          "no dimension has the usual name \"%s\"; give one such as time, x, x_face, z_4 or component"
              .formatted(usual));
    }
    return with(copy -> copy.dimensionNames.put(usual, Names.checked(name)));
  }

  /**
   * Gives an axis its coordinates, which by default count cells.
   *
   * @param position turns a distance in cells from the axis's start into a coordinate: cell {@code
   *     i} has its centre at {@code i + 0.5} and its lower face at {@code i}. Rank 0 calls it.
   */
  public NetcdfSpec coordinate(Axis axis, DoubleUnaryOperator position, Metadata attributes) {
    return with(copy -> copy.coordinates.put(axis, new Coordinate(position, attributes)));
  }

  /** Gives an axis its coordinates likewise, and the {@linkplain #dimension name} of its own. */
  public NetcdfSpec coordinate(
      Axis axis, String name, DoubleUnaryOperator position, Metadata attributes) {
    return dimension(axis.toString(), name).coordinate(axis, position, attributes);
  }

  /**
   * Adds a field that says where the points lie, such as the longitudes of a curved grid. It is
   * written once, and every variable on its points names it in the attribute {@code coordinates}.
   */
  public NetcdfSpec coordinate(DistributedField field, Metadata attributes) {
    return add(List.of(field.name()), field, attributes, Role.COORDINATE);
  }

  /**
   * Puts fields that have been added on a vertical dimension of their own, such as the depths of
   * the soil. They have the same number of levels, whose positions are given as for an axis.
   */
  public NetcdfSpec levels(
      String name, DoubleUnaryOperator position, Metadata attributes, DistributedField... fields) {
    var levels = new OutputAxes.Levels(Names.checked(name), new Coordinate(position, attributes));
    boolean isTaken =
        this.fields.stream()
            .flatMap(each -> each.levels().stream())
            .anyMatch(each -> each.name().equals(levels.name()));
    if (isTaken
        || Stream.of(fields)
                .map(field -> GridAccess.anyPart(field).layout().points().levels())
                .distinct()
                .count()
            > 1) {
      throw new IllegalArgumentException(
          "the levels \"%s\" need one call, with fields that all have the same levels()"
              .formatted(name));
    }
    return change("levels", fields, each -> each.on(levels));
  }

  /** Adds fields that are written at each time, under their own names and with no attributes. */
  public NetcdfSpec fields(DistributedField... fields) {
    return with(
        copy -> {
          for (DistributedField field : fields) {
            copy.fields.addAll(
                OutputField.of(List.of(field.name()), field, Metadata.NONE, Role.RECORD));
          }
        });
  }

  /** Adds a field that is written at each time, under its own name. */
  public NetcdfSpec field(DistributedField field, Metadata attributes) {
    return field(field.name(), field, attributes);
  }

  /** Adds a field that is written at each time, under another name. */
  public NetcdfSpec field(String name, DistributedField field, Metadata attributes) {
    return add(List.of(name), field, attributes, Role.RECORD);
  }

  /**
   * Adds a field that is written at each time as one variable for each component, which is how
   * ParaView and most other tools want a vector.
   *
   * @param names one for each component, or none for {@code NAME_x}, {@code NAME_y} and {@code
   *     NAME_z}. More than three components are numbered from {@code NAME_0}
   */
  public NetcdfSpec vector(DistributedField field, Metadata attributes, String... names) {
    int count = GridAccess.anyPart(field).layout().components();
    if (names.length != 0 && names.length != count) {
      throw new IllegalArgumentException(
          "field \"%s\" has %d components but got the names %s; give one for each, or none"
              .formatted(field.name(), count, List.of(names)));
    }
    List<String> usual =
        IntStream.range(0, count)
            .mapToObj(n -> field.name() + "_" + (count <= 3 ? "xyz".substring(n, n + 1) : n))
            .toList();
    return add(names.length == 0 ? usual : List.of(names), field, attributes, Role.RECORD);
  }

  /** Adds a field that is written once, as the file is created, under its own name. */
  public NetcdfSpec constant(DistributedField field, Metadata attributes) {
    return constant(field.name(), field, attributes);
  }

  /** Adds a field that is written once, under another name. */
  public NetcdfSpec constant(String name, DistributedField field, Metadata attributes) {
    return add(List.of(name), field, attributes, Role.CONSTANT);
  }

  /** Adds a number that each {@link NetcdfWriter#append} is given, such as the total energy. */
  public NetcdfSpec series(String name, Metadata attributes) {
    return with(copy -> copy.series.put(Names.checked(name), attributes));
  }

  /**
   * Stores fields that have been added in another type, such as doubles as floats. An integer type
   * gets the nearest whole number. A value that the type cannot hold fails the call that writes it.
   */
  public NetcdfSpec storedAs(ScalarType type, DistributedField... fields) {
    return change("storedAs", fields, each -> each.storedAs(type));
  }

  /**
   * Packs fields that have been added into shorts, in 65,532 equal steps from {@code least} to
   * {@code most}. A value beyond those fails the call that writes it.
   */
  public NetcdfSpec packed(double least, double most, DistributedField... fields) {
    return change("packed", fields, each -> each.packed(least, most));
  }

  /**
   * Has {@link NetcdfWriter#append} return as soon as it has copied the fields, while another
   * thread writes them. That takes the memory of one record, and more for the cells that ranks send
   * each other.
   */
  public NetcdfSpec writeBehind() {
    return with(copy -> copy.writesBehind = true);
  }

  /** Names the ranks that write the file, which is needed only if it has no field. */
  public NetcdfSpec on(Communicator comm) {
    return with(copy -> copy.communicator = Optional.of(comm));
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

  private NetcdfSpec add(
      List<String> names, DistributedField field, Metadata attributes, Role role) {
    return with(copy -> copy.fields.addAll(OutputField.of(names, field, attributes, role)));
  }

  private NetcdfSpec change(
      String call, DistributedField[] chosen, UnaryOperator<OutputField> change) {
    List<DistributedField> which = List.of(chosen);
    if (which.isEmpty()) {
      throw new IllegalArgumentException(call + "() got no field; give it at least one");
    }
    for (DistributedField field : which) {
      if (fields.stream().noneMatch(each -> each.field().equals(field))) {
        throw new IllegalArgumentException(
            "field \"%s\" has not been added to the file; call %s() after adding it"
                .formatted(field.name(), call));
      }
    }
    return with(
        copy ->
            copy.fields.replaceAll(
                each -> which.contains(each.field()) ? change.apply(each) : each));
  }

  private NetcdfSpec with(Consumer<NetcdfSpec> change) {
    var copy = new NetcdfSpec(path);
    copy.coordinates.putAll(coordinates);
    copy.dimensionNames.putAll(dimensionNames);
    copy.series.putAll(series);
    copy.fields.addAll(fields);
    copy.global = global;
    copy.time = time;
    copy.communicator = communicator;
    copy.writesBehind = writesBehind;
    change.accept(copy);
    return copy;
  }

  private NetcdfWriter open(boolean resuming) {
    if (fields.isEmpty() && (series.isEmpty() || communicator.isEmpty())) {
      throw new IllegalArgumentException(
          "a file needs a field; add at least one, or a series() and its ranks with on()");
    }
    Communicator comm =
        communicator.orElseGet(() -> GridAccess.communicator(fields.getFirst().field()));
    List<OutputField> all = new ArrayList<>(fields);
    if (!fields.isEmpty() && fields.getFirst().tile().ids().isPresent()) {
      LongField ids = IdOrder.ids(fields.getFirst().tile().anyPart());
      Metadata attributes = new OutputAxes(coordinates, dimensionNames, fields).ofElements();
      all.addAll(OutputField.of(List.of(OutputAxes.ELEMENT), ids, attributes, Role.CONSTANT));
    }
    var contents =
        new OutputContents(
            comm, global, time, series, new OutputAxes(coordinates, dimensionNames, all));
    return CollectiveFile.handTo(
        comm, path, "write", file -> new NetcdfWriter(file, contents, resuming, writesBehind));
  }
}
