package gcl.io;

import static gcl.geometry.Axis.X;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.netcdf.Dimension;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.Names;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.tile.FieldTile;
import gcl.io.CfAxes.Direction;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A slice of a variable, and how its dimensions meet a field's axes. A dimension is known by its
 * place in the variable, which may have the same one twice.
 *
 * @param fixed the one index that is taken of some dimensions
 * @param windows the indices that are taken of some others
 * @param chosen the dimensions that the user has given to axes
 */
record VariableSlice(
    Header header,
    CfAxes cfAxes,
    Variable variable,
    Map<Integer, Long> fixed,
    Map<Integer, IndexRange> windows,
    Map<Axis, Integer> chosen) {
  /** Returns all of a variable. */
  static VariableSlice of(Header header, CfAxes cfAxes, Variable variable) {
    return new VariableSlice(header, cfAxes, variable, Map.of(), Map.of(), Map.of());
  }

  /** Returns the coordinate variable of a dimension, or throws. */
  Variable coordinate(String dimension) {
    return cfAxes
        .coordinate(variable, variable.dimensions().get(place(dimension)))
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "\"%s\" has no coordinate variable; choose its indices with at() or range()"
                        .formatted(dimension)));
  }

  /** Returns the first dimension that is marked as time and has no index yet. */
  Optional<Dimension> timeDimension() {
    return IntStream.range(0, variable.dimensions().size())
        .filter(place -> !fixed.containsKey(place))
        .mapToObj(variable.dimensions()::get)
        .filter(each -> cfAxes.direction(variable, each).equals(Optional.of(Direction.TIME)))
        .findFirst();
  }

  IndexRange window(String dimension) {
    return window(place(dimension));
  }

  VariableSlice at(String dimension, long index) {
    int place = place(dimension);
    if (windows.containsKey(place)) {
      throw chosenTwice(place);
    }
    requireIndex(place, index);
    var more = new TreeMap<>(fixed);
    more.put(place, index);
    return new VariableSlice(header, cfAxes, variable, more, windows, chosen);
  }

  /** Takes a window of a dimension that is still whole. */
  VariableSlice within(String dimension, IndexRange window) {
    int place = place(dimension);
    if (windows.containsKey(place) || fixed.containsKey(place)) {
      throw chosenTwice(place);
    }
    return with(dimension, window);
  }

  /** Replaces a dimension's window. */
  VariableSlice with(String dimension, IndexRange window) {
    var more = new TreeMap<>(windows);
    more.put(place(dimension), window);
    return new VariableSlice(header, cfAxes, variable, fixed, more, chosen);
  }

  VariableSlice along(Axis axis, String dimension) {
    var more = new TreeMap<>(chosen);
    more.put(axis, place(dimension));
    return new VariableSlice(header, cfAxes, variable, fixed, windows, more);
  }

  /** Returns how many values there are, or throws if they have several dimensions. */
  long lineLength() {
    List<Integer> free = free();
    if (free.size() > 1) {
      throw new IllegalArgumentException(
          variable
              + " has several dimensions; take one with at()"
              + (variable.type() == ValueType.CHAR ? "" : ", or read it into a field"));
    }
    return free.isEmpty() ? 1 : length(free.getFirst());
  }

  /** Places those values along x, with any components that a fixed dimension gives them. */
  List<Hyperslab> line(OptionalInt componentPlace, int components) {
    Box cells = Box.of((int) lineLength(), 1, 1);
    List<Hyperslab> all = List.of(hyperslab(cells, componentPlace, components));
    return free().isEmpty() ? all : cut(all, X, free().getFirst(), cells, cell -> cell);
  }

  /** Returns the index in each dimension of the nth of those values. */
  long[] indices(int n) {
    List<Integer> free = free();
    return IntStream.range(0, variable.dimensions().size())
        .mapToLong(
            place ->
                fixed.containsKey(place)
                    ? fixed.get(place)
                    : index(place, free.contains(place) ? n : 0))
        .toArray();
  }

  /** Takes the first index of the last dimension, which must still be whole. */
  VariableSlice atStartOfLast() {
    int place = variable.dimensions().size() - 1;
    if (windows.containsKey(place) || fixed.containsKey(place)) {
      throw new IllegalArgumentException(
          "\"%s\" counts the characters of a text; leave it whole".formatted(name(place)));
    }
    var more = new TreeMap<>(fixed);
    more.put(place, 0L);
    return new VariableSlice(header, cfAxes, variable, more, windows, chosen);
  }

  /** Returns which values some cells of a field get, or throws if the sizes do not fit. */
  List<Hyperslab> hyperslabs(GridField field, Box cells, int components) {
    List<Axis> axes = Schema.axes(field);
    List<Integer> free = free();
    if (free.size() > axes.size() + (components > 1 ? 1 : 0)) {
      throw misfit(field, "take one index of \"%s\" with at()".formatted(name(free.getFirst())));
    }
    Map<Axis, Integer> places = match(field, axes, components, free);

    for (Axis axis : axes) {
      Integer place = places.get(axis);
      if (!fits(field, axis, place == null ? 1 : length(place))) {
        throw misfit(field, "use a grid of that size, or name the dimensions with along()");
      }
    }

    if ((free.isEmpty() ? 1 : length(free.getFirst())) != components || free.size() > 1) {
      throw misfit(
          field,
          "give the field as many components as the dimension that is left, or fill one with readInto(field, component)");
    }
    OptionalInt componentPlace = free.stream().mapToInt(Integer::intValue).findFirst();
    for (int c = 0; c < components && componentPlace.isPresent(); c++) {
      if (index(componentPlace.getAsInt(), c) != index(componentPlace.getAsInt(), 0) + c) {
        throw misfit(field, "components cannot be reversed or wrap round");
      }
    }
    List<Hyperslab> all = List.of(hyperslab(cells, componentPlace, components));
    for (Axis axis : axes) {
      int size = field.domain().size(axis);
      boolean isPeriodic = field.grid().decomposition().isPeriodic(axis);
      Integer place = places.get(axis);
      if (place != null) {
        all = cut(all, axis, place, cells, cell -> isPeriodic ? Math.floorMod(cell, size) : cell);
      } else if (cells.size(axis) > 1 && !isPeriodic) {
        throw misfit(
            field,
            "its ghosts in %s need a dimension, so take a window of one point and name it with along()"
                .formatted(axis));
      }
    }
    return all;
  }

  @Override
  public String toString() {
    var text = new StringJoiner(", ").add(variable.toString());
    fixed.forEach((place, index) -> text.add("%s at %d".formatted(name(place), index)));
    windows.forEach((place, window) -> text.add("%s from %s".formatted(name(place), window)));
    chosen.forEach((axis, place) -> text.add("%s along %s".formatted(name(place), axis)));
    return text.toString();
  }

  /** Returns cells that all get the first value. */
  private Hyperslab hyperslab(Box cells, OptionalInt componentPlace, int components) {
    List<Long> offsets =
        IntStream.range(0, variable.dimensions().size())
            .mapToObj(
                place ->
                    cells.isEmpty()
                        ? 0
                        : fixed.containsKey(place) ? fixed.get(place) : index(place, 0))
            .toList();
    return new Hyperslab(
        variable.type(), cells, Set.of(), offsets, Map.of(), componentPlace, components);
  }

  /** Has a dimension run along an axis, given which cell of the domain each cell stands for. */
  private List<Hyperslab> cut(
      List<Hyperslab> all, Axis axis, int place, Box cells, IntUnaryOperator inDomain) {
    List<IndexRange.Run> runs =
        window(place)
            .runs(
                cells.begin(axis),
                cells.end(axis),
                cell -> index(place, inDomain.applyAsInt(cell)));
    return all.stream()
        .flatMap(
            each ->
                runs.stream().map(run -> each.along(axis, place, run, window(place).isReversed())))
        .toList();
  }

  private long index(int place, int cell) {
    long index = window(place).index(cell, wholeLength(place));
    if (index < 0 || index >= wholeLength(place)) {
      throw new IllegalArgumentException(
          ("%s has no index %d in \"%s\", which has the length %d and does not go round the globe;"
                  + " keep the window within it, and with ghosts give the field no halo along it")
              .formatted(variable, index, name(place), wholeLength(place)));
    }
    return index;
  }

  private void requireIndex(int place, long index) {
    if (index < 0 || index >= wholeLength(place)) {
      throw new IllegalArgumentException(
          "%s has no index %d in \"%s\"; that counts from 0 and has the length %d"
              .formatted(variable, index, name(place), wholeLength(place)));
    }
  }

  /** Gives dimensions to axes, and leaves in {@code free} the one for the components, if any. */
  private Map<Axis, Integer> match(
      GridField field, List<Axis> axes, int components, List<Integer> free) {
    Map<Axis, Integer> places = new EnumMap<>(Axis.class);
    chosen.forEach(
        (axis, place) -> {
          if (!axes.contains(axis) || !free.remove(/* element */ place)) {
            throw misfit(field, "\"%s\" cannot run along %s".formatted(name(place), axis));
          }
          places.put(axis, place);
        });
    for (Axis axis : axes) {
      Optional<Integer> marked =
          free.stream()
              .filter(p -> direction(p).equals(Optional.of(Direction.of(axis))))
              .findFirst();
      if (marked.isPresent()) {
        requireSamePoints(field, axis, marked.get());
        places.put(axis, marked.get());
        free.remove(/* element */ marked.get());
      }
    }
    Optional<Integer> ofComponents =
        free.reversed().stream()
            .filter(p -> components > 1 && length(p) == components)
            .filter(p -> !direction(p).equals(Optional.of(Direction.TIME)))
            .findFirst();
    ofComponents.ifPresent(free::remove);
    free.forEach(place -> requireUnmarked(field, place));
    List<Axis> open = new ArrayList<>(axes);
    open.removeIf(axis -> places.containsKey(axis) || field.domain().size(axis) == 1);
    while (!open.isEmpty() && !free.isEmpty()) {
      requireSamePoints(field, open.getLast(), free.getLast());
      places.put(open.removeLast(), free.removeLast());
    }
    ofComponents.ifPresent(free::add);
    return places;
  }

  /** ROMS, WRF and MOM6 repeat the first face at the end of a periodic axis. */
  private static boolean fits(GridField field, Axis axis, long length) {
    long spare = length - field.domain().size(axis);
    return spare == 0
        || (spare == 1
            && field.staggered().contains(axis)
            && field.grid().decomposition().isPeriodic(axis));
  }

  private void requireUnmarked(GridField field, int place) {
    Optional<Direction> direction = direction(place);
    if (direction.isPresent()) {
      throw misfit(
          field,
          "\"%s\" runs along %s, so take one index of it with at(), or give it an axis with along()"
              .formatted(name(place), direction.get()));
    }
  }

  private void requireSamePoints(GridField field, Axis axis, int place) {
    Dimension dimension = variable.dimensions().get(place);
    boolean staggered = field.staggered().contains(axis);
    if (staggered ? cfAxes.isCentres(dimension) : cfAxes.isFaces(dimension)) {
      throw misfit(
          field,
          "\"%s\" counts the cells' %s, so use a field that is %s in %s, or insist with along()"
              .formatted(
                  name(place),
                  staggered ? "centres" : "faces",
                  staggered ? "not staggered" : "staggered",
                  axis));
    }
  }

  /** Returns the places that are not fixed. One of length 1 has no order, and so needs no axis. */
  private List<Integer> free() {
    return IntStream.range(0, variable.dimensions().size())
        .filter(place -> !fixed.containsKey(place))
        .filter(place -> length(place) != 1 || chosen.containsValue(place))
        .boxed()
        .collect(Collectors.toCollection(ArrayList::new));
  }

  /** Returns the axis that the file marks a dimension as, unless the user has given that away. */
  private Optional<Direction> direction(int place) {
    return cfAxes
        .direction(variable, variable.dimensions().get(place))
        .filter(marked -> chosen.keySet().stream().map(Direction::of).noneMatch(marked::equals));
  }

  private IndexRange window(int place) {
    return windows.getOrDefault(place, IndexRange.of(0, wholeLength(place)));
  }

  private long length(int place) {
    return window(place).length();
  }

  private long wholeLength(int place) {
    return header.length(variable.dimensions().get(place));
  }

  private String name(int place) {
    return variable.dimensions().get(place).name();
  }

  private int place(String dimension) {
    return IntStream.range(0, variable.dimensions().size())
        .filter(place -> name(place).equals(Names.normal(dimension)))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "%s has no dimension \"%s\"; name one of those"
                        .formatted(variable, dimension)));
  }

  private IllegalArgumentException chosenTwice(int place) {
    return new IllegalArgumentException(
        "the indices of \"%s\" have been chosen already; choose them in one call, and call reversed() after that"
            .formatted(name(place)));
  }

  private IllegalArgumentException misfit(GridField field, String remedy) {
    String records = variable.isRecord() ? " with %d records".formatted(header.records()) : "";
    String lengths =
        windows.keySet().stream()
            .map(place -> "%s=%d".formatted(name(place), length(place)))
            .collect(Collectors.joining(", ", " in the window ", ""));
    return new IllegalArgumentException(
        "%s%s does not fit the field %s; %s"
            .formatted(
                variable,
                records + (windows.isEmpty() ? "" : lengths),
                Schema.describe(field.name(), FieldTile.of(field)),
                remedy));
  }
}
