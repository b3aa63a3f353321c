package gcl.programs.bench.halo;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.geometry.ProcessGrid;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.Flag;
import gcl.memory.ScalarType;
import gcl.programs.Precision;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The flags that choose a standard workload, or change one into a shape of the user's. */
final class WorkloadFlags {
  private static final String CUSTOM = "custom";
  private static final List<String> NAMES = Workload.STANDARD.stream().map(Workload::name).toList();
  private static final List<String> ORDERS = List.of("xyz", "xzy", "yxz", "yzx", "zxy", "zyx");

  private static final Flag WORKLOAD =
      Flag.of(
          "workload",
          "NAME",
          "run just one of "
              + String.join(", ", NAMES)
              + " (default all); the flags below modify that workload, or cosmo-x if none is named");
  private static final Flag CELLS = Flag.of("cells", "XxYxZ", "the cells of each rank");
  private static final Flag HALO =
      Flag.of("halo", "XxYxZ", "the ghost lines; an axis with any is periodic");
  private static final Flag GRID = Flag.of("grid", "XxYxZ", "the process grid");
  private static final Flag FIELDS = Flag.of("fields", "N", "the fields of each exchange");
  private static final Flag HANDLERS = Flag.of("handlers", "N", "the exchanges in a step");
  private static final Flag ORDER =
      Flag.of("order", "AXES", "the axes, fastest first, such as zyx");
  static final Flag ARRAYS = Flag.of("arrays", "fields in Java arrays, not in the grid's memory");

  private static final List<Flag> CHANGES =
      List.of(CELLS, HALO, GRID, FIELDS, HANDLERS, Precision.FLAG, ORDER, ARRAYS);
  static final List<Flag> ALL = Stream.concat(Stream.of(WORKLOAD), CHANGES.stream()).toList();

  private WorkloadFlags() {}

  static List<Workload> read(Arguments arguments) {
    Optional<Workload> named =
        arguments.choice(WORKLOAD, NAMES).map(name -> Workload.STANDARD.get(NAMES.indexOf(name)));
    if (CHANGES.stream().noneMatch(arguments::has)) {
      return named.map(List::of).orElse(Workload.STANDARD);
    }
    Workload base = named.orElse(Workload.STANDARD.getFirst());
    var custom =
        new Workload(
            CUSTOM,
            triple(arguments, CELLS, 1).map(n -> Box.of(n[0], n[1], n[2])).orElse(base.owned()),
            triple(arguments, HALO, 0).map(n -> Halo.of(n[0], n[1], n[2])).orElse(base.halo()),
            arguments.integer(FIELDS, 1).orElse(base.fields()),
            triple(arguments, GRID, 1)
                .map(n -> new ProcessGrid(n[0], n[1], n[2]))
                .orElse(base.ranks()),
            arguments.integer(HANDLERS, 1).orElse(1),
            Precision.read(arguments) == Precision.SINGLE ? ScalarType.FLOAT : ScalarType.DOUBLE,
            arguments.choice(ORDER, ORDERS).map(WorkloadFlags::axes).orElse(base.order()),
            arguments.has(ARRAYS));
    return List.of(custom);
  }

  /** Returns flags that select this one of the workloads that {@code arguments} gave. */
  static List<String> select(Workload workload, Arguments arguments) {
    if (!workload.name().equals(CUSTOM)) {
      return List.of(WORKLOAD + "=" + workload.name());
    }
    List<String> words = new ArrayList<>();
    for (Flag flag : ALL) {
      if (arguments.has(flag)) {
        words.add(
            flag.takesValue() ? flag + "=" + arguments.text(flag).orElseThrow() : flag.toString());
      }
    }
    return words;
  }

  private static Optional<int[]> triple(Arguments arguments, Flag flag, int least) {
    return arguments.text(flag).map(text -> triple(text, flag, least));
  }

  private static int[] triple(String text, Flag flag, int least) {
    if (text.strip().matches("\\d{1,8}([xX,]\\d{1,8}){2}")) {
      int[] numbers = Stream.of(text.strip().split("[xX,]")).mapToInt(Integer::parseInt).toArray();
      if (IntStream.of(numbers).allMatch(number -> number >= least)) {
        return numbers;
      }
    }
    throw new IllegalArgumentException(
        "%s is \"%s\"; set it to three numbers of at least %d, such as 4x2x1"
            .formatted(flag, text, least));
  }

  private static List<Axis> axes(String letters) {
    return Stream.of(letters.toUpperCase(Locale.ROOT).split("")).map(Axis::valueOf).toList();
  }
}
