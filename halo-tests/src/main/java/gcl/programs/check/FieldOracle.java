package gcl.programs.check;

import static gcl.programs.check.Randoms.mix;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.geometry.Halo;
import gcl.global.CellValue;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.programs.check.HaloCase.FieldCase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A field under test, and what its memory must hold. Each owned value is a hash of its global
 * position and the step, and all else is poison. Positions are worked out here from the case alone.
 * A field with boundaries, or one that is to hold numbers, takes its values from a {@link
 * SerialField}.
 */
final class FieldOracle {
  /** As a double or a float this is a NaN. */
  private static final byte POISON = -1;

  private enum LineRole {
    OWNED,
    FILLED,
    UNTOUCHED
  }

  /**
   * One position in memory along one axis.
   *
   * @param image the global index of the cell whose value belongs here
   */
  private record MemoryLine(int index, int image, LineRole role, boolean inWindow) {}

  private final HaloCase exchange;
  private final FieldCase spec;
  private final GridField field;
  private final int rank;
  private final long salt;
  private final boolean numbers;

  /** For all three axes, fastest first. */
  private final List<List<MemoryLine>> lines;

  FieldOracle(HaloCase exchange, FieldCase spec, GridField field) {
    this(exchange, spec, field, !spec.walls().isEmpty());
  }

  private FieldOracle(HaloCase exchange, FieldCase spec, GridField field, boolean numbers) {
    this.numbers = numbers;
    this.exchange = exchange;
    this.spec = spec;
    this.field = field;
    this.rank = field.grid().communicator().rank();
    this.salt = field.name().hashCode();
    this.lines = order().stream().map(this::lines).toList();
  }

  /**
   * Gives a case's only field finite numbers, which are the same in any layout and on each copy.
   */
  static FieldOracle ofNumbers(HaloCase spec, Grid grid, FieldFactory factory) {
    GridField field = factory.create(spec, grid, "u").getFirst();
    return new FieldOracle(spec, spec.fields().getFirst(), field, /* numbers= */ true);
  }

  GridField field() {
    return field;
  }

  /** Gives the owned cells their values for a step, and poisons the rest. */
  void fill(int step) {
    FieldBytes.write(image(step, false), field);
  }

  /** Zeroes all of the memory. */
  void wipe() {
    FieldBytes.write(FieldBytes.zeros(field), field);
  }

  /** Poisons all of the memory, as {@link #verify} expects of the ghosts that nothing fills. */
  void poison() {
    byte[] bytes = FieldBytes.zeros(field);
    Arrays.fill(bytes, POISON);
    FieldBytes.write(bytes, field);
  }

  /** Compares all of the memory with what an exchange leaves. */
  void verify(int step, CheckRun run) {
    byte[] expected = image(step, true);
    int at = Arrays.mismatch(FieldBytes.read(field), expected);
    if (at >= 0) {
      int cell = at / cellBytes();
      int[] position = new int[3];
      for (int n = 0; n < 3; cell /= lines.get(n++).size()) {
        position[order().get(n).index()] = lines.get(n).get(cell % lines.get(n).size()).index();
      }
      run.fail(
          "at step %d cell %s of field \"%s\" is wrong, in %s"
              .formatted(step, Arrays.toString(position), field.name(), exchange));
    }
  }

  /** Returns the numbers of all ranks in the order of a gather: by components, x, y and z. */
  List<CellValue> wholeField(int step) {
    Box domain = Box.of(1, 1, 1);
    for (Axis axis : spec.axes()) {
      domain = domain.with(axis, 0, exchange.points(spec, axis));
    }
    SerialField serial = serial(step);
    List<CellValue> values = new ArrayList<>();
    domain.forEach(
        (i, j, k) -> {
          for (int c = 0; c < spec.components(); c++) {
            values.add(new CellValue(serial.given(new int[] {i, j, k}, c), i, j, k, c));
          }
        });
    return values;
  }

  private SerialField serial(int step) {
    return new SerialField(exchange, spec, mix(salt + step));
  }

  private byte[] image(int step, boolean exchanged) {
    byte[] bytes = new byte[length() * spec.type().bytes()];
    Arrays.fill(bytes, POISON);
    int cellBytes = cellBytes();
    boolean idle = spec.axes().stream().anyMatch(axis -> size(axis) == 0);
    var serial = serial(step);
    int at = 0;
    for (MemoryLine c : lines.get(2)) {
      for (MemoryLine b : lines.get(1)) {
        for (MemoryLine a : lines.get(0)) {
          int ghostAxes = count(LineRole.FILLED, a, b, c);
          boolean inWindow = a.inWindow && b.inWindow && c.inWindow;
          boolean filled = exchanged && !idle && (ghostAxes == 1 || exchange.corners()) && inWindow;
          if (count(LineRole.UNTOUCHED, a, b, c) == 0 && (ghostAxes == 0 || filled)) {
            if (!numbers) {
              long hash = mix(mix(mix(mix(salt + step) + a.image) + b.image) + c.image);
              for (int n = 0; n < cellBytes; n++) {
                hash = n % Long.BYTES == 0 ? mix(hash) : Long.rotateRight(hash, Byte.SIZE);
                bytes[at + n] = (byte) hash;
              }
            } else {
              serial.write(bytes, at, position(a, b, c), exchanged);
            }
          }
          at += cellBytes;
        }
      }
    }
    return bytes;
  }

  /** Returns the indices, x first, of the point whose value belongs where three lines meet. */
  private int[] position(MemoryLine... meeting) {
    int[] position = new int[3];
    for (int n = 0; n < spec.axes().size(); n++) {
      position[spec.axes().get(n).index()] = meeting[n].image;
    }
    return position;
  }

  private List<MemoryLine> lines(Axis axis) {
    int place = exchange.place(rank, axis);
    if (!spec.axes().contains(axis)) {
      // The ranks along it hold different values.
      return List.of(new MemoryLine(0, place, LineRole.OWNED, true));
    }
    Halo halo = spec.halo();
    Halo asked = exchange.asked(spec, axis);
    int begin = exchange.pointsBefore(spec, axis, place);
    int end = begin + size(axis);
    int cells = exchange.points(spec, axis);
    boolean periodic = exchange.periodic().contains(axis);
    WallCase walls = spec.walls().get(axis);
    return IntStream.range(
            begin - halo.minus(axis) - spec.padding().minus(axis),
            end + halo.plus(axis) + spec.padding().plus(axis))
        .mapToObj(
            index -> {
              boolean hasValue =
                  periodic
                      || (index >= 0 && index < cells)
                      || (walls != null && !walls.end(index).isEmpty());
              boolean near = index >= begin - asked.minus(axis) && index < end + asked.plus(axis);
              LineRole role =
                  index >= begin && index < end
                      ? LineRole.OWNED
                      : hasValue && near ? LineRole.FILLED : LineRole.UNTOUCHED;
              boolean inWindow =
                  index >= exchange.window().begin(axis) && index < exchange.window().end(axis);
              return new MemoryLine(
                  index, periodic ? Math.floorMod(index, cells) : index, role, inWindow);
            })
        .toList();
  }

  private List<Axis> order() {
    return Stream.concat(spec.axes().stream(), Stream.of(Axis.values())).distinct().toList();
  }

  private int size(Axis axis) {
    int place = exchange.place(rank, axis);
    return exchange.pointsBefore(spec, axis, place + 1) - exchange.pointsBefore(spec, axis, place);
  }

  private int length() {
    return lines.stream().mapToInt(List::size).reduce(spec.components(), Math::multiplyExact);
  }

  private int cellBytes() {
    return spec.components() * spec.type().bytes();
  }

  private static int count(LineRole role, MemoryLine a, MemoryLine b, MemoryLine c) {
    return (a.role == role ? 1 : 0) + (b.role == role ? 1 : 0) + (c.role == role ? 1 : 0);
  }
}
