package gcl.io;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;

import gcl.geometry.Axis;
import gcl.grid.GridField;
import gcl.io.cdf.Attribute;
import gcl.io.cdf.Dimension;
import gcl.io.cdf.Header;
import gcl.io.cdf.Names;
import gcl.io.cdf.Variable;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * A slice of a variable, and how its dimensions meet a field's axes. A dimension is known by its
 * place in the variable, which may have the same one twice.
 *
 * @param fixed the one index that is taken of some dimensions
 * @param chosen the dimensions that the user has given to axes
 */
record Selection(
    Header header, Variable variable, Map<Integer, Long> fixed, Map<Axis, Integer> chosen) {
  /** At most one dimension of values, placed along x. */
  record Line(long length, Placement placement) {}

  private static final Map<Axis, String> CUSTOMARY =
      Map.of(
          X, "(x|lon|longitude)(_.*)?",
          Y, "(y|lat|latitude)(_.*)?",
          Z, "(z|lev|level|depth|height)(_.*)?");

  Selection(Header header, Variable variable) {
    this(header, variable, Map.of(), Map.of());
  }

  Dimension dimension(String name) {
    return variable.dimensions().get(place(name));
  }

  Selection at(String dimension, long index) {
    int place = place(dimension);
    if (index < 0 || index >= length(place)) {
      throw new IllegalArgumentException(
          "%s has no index %d in \"%s\"; that counts from 0 and has the length %d"
              .formatted(variable, index, dimension, length(place)));
    }
    var more = new TreeMap<>(fixed);
    more.put(place, index);
    return new Selection(header, variable, more, chosen);
  }

  Selection along(Axis axis, String dimension) {
    var more = new TreeMap<>(chosen);
    more.put(axis, place(dimension));
    return new Selection(header, variable, fixed, more);
  }

  Line line() {
    List<Integer> free = free(1);
    if (free.size() > 1) {
      throw new IllegalArgumentException(
          variable + " has several dimensions; take one with at(), or read it into a field");
    }
    int bytes = variable.type().bytes();
    return free.isEmpty()
        ? new Line(1, Placement.of(origin(), Map.of(), bytes))
        : new Line(
            length(free.getFirst()),
            Placement.of(origin(), Map.of(X, stride(free.getFirst())), bytes));
  }

  /** Returns one placement of whole cells or, if components lie apart, one for each. */
  List<Placement> placements(GridField field) {
    List<Axis> axes = Placement.USUAL.stream().filter(field.layout().axes()::contains).toList();
    int components = field.layout().components();
    int needed = axes.size() + (components > 1 ? 1 : 0);
    List<Integer> free = free(needed);
    if (free.size() > needed) {
      throw misfit(field, "take one index of \"%s\" with at()".formatted(name(free.getFirst())));
    }
    Map<Axis, Integer> places = match(field, axes, free);
    Map<Axis, Long> strides = new EnumMap<>(Axis.class);
    for (Axis axis : axes) {
      Integer place = places.get(axis);
      if ((place == null ? 1 : length(place)) != field.domain().size(axis)) {
        throw misfit(field, "use a grid of that size, or name the dimensions with along()");
      }
      if (place != null) {
        strides.put(axis, stride(place));
      }
    }
    long bytes = variable.type().bytes();
    if ((free.isEmpty() ? 1 : length(free.getFirst())) != components || free.size() > 1) {
      throw misfit(field, "give the field as many components as the dimension that is left");
    }
    long apart = free.isEmpty() ? bytes : stride(free.getFirst());
    return apart == bytes
        ? List.of(Placement.of(origin(), strides, components * bytes))
        : IntStream.range(0, components)
            .mapToObj(c -> Placement.of(origin() + c * apart, strides, bytes))
            .toList();
  }

  @Override
  public String toString() {
    return "%s at %s along %s".formatted(variable, fixed, chosen);
  }

  /** Gives dimensions to axes, and leaves in {@code free} the one for the components, if any. */
  private Map<Axis, Integer> match(GridField field, List<Axis> axes, List<Integer> free) {
    Map<Axis, Integer> places = new EnumMap<>(Axis.class);
    chosen.forEach(
        (axis, place) -> {
          if (!axes.contains(axis) || !free.remove(/* element */ place)) {
            throw misfit(field, "\"%s\" cannot run along %s".formatted(name(place), axis));
          }
          places.put(axis, place);
        });
    // A section in y and z that goes into a grid of two axes keeps its order.
    if (free.stream().flatMap(place -> customary(place).stream()).allMatch(axes::contains)) {
      free.removeIf(
          place -> customary(place).filter(a -> places.putIfAbsent(a, place) == null).isPresent());
    }
    List<Axis> open = new ArrayList<>(axes);
    open.removeAll(places.keySet());
    int components = field.layout().components();
    Optional<Integer> ofComponents =
        free.reversed().stream().filter(p -> components > 1 && length(p) == components).findFirst();
    ofComponents.ifPresent(free::remove);
    if (open.size() > free.size()) {
      open.removeIf(axis -> field.domain().size(axis) == 1);
    }
    while (!open.isEmpty() && !free.isEmpty()) {
      places.put(open.removeLast(), free.removeLast());
    }
    ofComponents.ifPresent(free::add);
    return places;
  }

  /** Returns the places that are not fixed, less those of length 1 that are not needed. */
  private List<Integer> free(int needed) {
    List<Integer> free = new ArrayList<>();
    IntStream.range(0, variable.dimensions().size())
        .filter(place -> !fixed.containsKey(place))
        .forEach(free::add);
    for (Integer place : List.copyOf(free)) {
      if (free.size() > needed && length(place) == 1 && !chosen.containsValue(place)) {
        free.remove(/* element */ place);
      }
    }
    return free;
  }

  private Optional<Axis> customary(int place) {
    String hint =
        header
            .variable(name(place))
            .flatMap(coordinate -> coordinate.attribute("axis"))
            .map(Attribute::text)
            .orElse(name(place))
            .toLowerCase(Locale.ROOT);
    return Placement.USUAL.stream()
        .filter(axis -> hint.matches(CUSTOMARY.getOrDefault(axis, "")))
        .findFirst();
  }

  private long origin() {
    return variable.begin()
        + fixed.entrySet().stream().mapToLong(e -> e.getValue() * stride(e.getKey())).sum();
  }

  private long stride(int place) {
    if (variable.dimensions().get(place).isRecord()) {
      return header.recordBytes();
    }
    return IntStream.range(place + 1, variable.dimensions().size())
        .mapToLong(this::length)
        .reduce(variable.type().bytes(), (a, b) -> a * b);
  }

  private long length(int place) {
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

  private IllegalArgumentException misfit(GridField field, String remedy) {
    String records = variable.isRecord() ? " with %d records".formatted(header.records()) : "";
    return new IllegalArgumentException(
        "%s%s does not fit the field %s; %s"
            .formatted(variable, records, Schema.describe(field.name(), field), remedy));
  }
}
