package gcl.programs.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.geometry.Axis;
import gcl.geometry.Halo;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.FieldSpec;
import gcl.grid.Grid;
import gcl.grid.GridField;
import gcl.programs.check.HaloCase.FieldCase;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A field under test, and what its memory must hold. Each owned value is a hash of its global
 * position and the step, and all else is poison. Positions are worked out here from the case alone.
 */
final class Specimen {
  /** As a double or a float this is a NaN. */
  private static final byte POISON = -1;

  private enum Role {
    OWNED,
    FILLED,
    UNTOUCHED
  }

  /**
   * One position in memory along one axis.
   *
   * @param image the global index of the cell whose value belongs here
   */
  private record Line(int index, int image, Role role, boolean inWindow) {}

  private final HaloCase exchange;
  private final FieldCase spec;
  private final GridField field;
  private final int rank;
  private final long salt;

  /** For all three axes, fastest first. */
  private final List<List<Line>> lines;

  /** Given a device, the field lies there unless the case wants an array: so exchanges mix both. */
  Specimen(
      HaloCase exchange,
      FieldCase spec,
      Grid grid,
      String name,
      Arena arena,
      Optional<Device> device) {
    this.exchange = exchange;
    this.spec = spec;
    this.rank = grid.communicator().rank();
    this.salt = name.hashCode();
    this.lines = order().stream().map(this::lines).toList();
    FieldSpec described =
        grid.field(name)
            .axes(spec.axes().toArray(Axis[]::new))
            .staggered(spec.staggered().toArray(Axis[]::new))
            .halo(spec.halo())
            .padding(spec.padding())
            .components(spec.components());
    this.field =
        device.isPresent() && spec.memory() != HaloCase.Memory.ARRAY
            ? described.on(device.get(), spec.type())
            : create(place(described, arena));
  }

  GridField field() {
    return field;
  }

  /** Gives the owned cells their values for a step, and poisons the rest. */
  void fill(int step) {
    write(image(step, false));
  }

  /** Zeroes all of the memory. */
  void wipe() {
    write(new byte[length() * spec.type().bytes()]);
  }

  /** Compares all of the memory with what an exchange leaves. */
  void verify(int step, Trial trial) {
    byte[] expected = image(step, true);
    int at = Arrays.mismatch(read(), expected);
    if (at >= 0) {
      int cell = at / cellBytes();
      int[] position = new int[3];
      for (int n = 0; n < 3; cell /= lines.get(n++).size()) {
        position[order().get(n).pick(0, 1, 2)] =
            lines.get(n).get(cell % lines.get(n).size()).index();
      }
      trial.fail(
          "at step %d cell %s of field \"%s\" is wrong, in %s"
              .formatted(step, Arrays.toString(position), field.name(), exchange));
    }
  }

  private void write(byte[] bytes) {
    if (field instanceof DeviceField distant) {
      distant.upload(MemorySegment.ofArray(bytes));
    } else {
      field.segment().copyFrom(MemorySegment.ofArray(bytes));
    }
  }

  private byte[] read() {
    if (field instanceof DeviceField distant) {
      byte[] bytes = new byte[length() * spec.type().bytes()];
      distant.download(MemorySegment.ofArray(bytes));
      return bytes;
    }
    return field.segment().toArray(JAVA_BYTE);
  }

  private byte[] image(int step, boolean exchanged) {
    byte[] bytes = new byte[length() * spec.type().bytes()];
    Arrays.fill(bytes, POISON);
    int cellBytes = cellBytes();
    boolean idle = spec.axes().stream().anyMatch(axis -> size(axis) == 0);
    int at = 0;
    for (Line c : lines.get(2)) {
      for (Line b : lines.get(1)) {
        for (Line a : lines.get(0)) {
          int ghostAxes = count(Role.FILLED, a, b, c);
          boolean filled =
              exchanged && !idle && (ghostAxes == 1 || exchange.corners()) && inWindow(a, b, c);
          if (count(Role.UNTOUCHED, a, b, c) == 0 && (ghostAxes == 0 || filled)) {
            long hash = mix(mix(mix(mix(salt + step) + a.image) + b.image) + c.image);
            for (int n = 0; n < cellBytes; n++) {
              hash = n % Long.BYTES == 0 ? mix(hash) : Long.rotateRight(hash, Byte.SIZE);
              bytes[at + n] = (byte) hash;
            }
          }
          at += cellBytes;
        }
      }
    }
    return bytes;
  }

  private static boolean inWindow(Line a, Line b, Line c) {
    return a.inWindow && b.inWindow && c.inWindow;
  }

  private List<Line> lines(Axis axis) {
    int place = exchange.place(rank, axis);
    if (!spec.axes().contains(axis)) {
      return List.of(new Line(0, place, Role.OWNED, true)); // ranks along it hold different values
    }
    Halo halo = spec.halo();
    Halo asked = exchange.along().contains(axis) ? exchange.lines().orElse(halo) : Halo.NONE;
    int begin = exchange.pointsBefore(spec, axis, place);
    int end = begin + size(axis);
    int cells = exchange.points(spec, axis);
    return IntStream.range(
            begin - halo.minus(axis) - spec.padding().minus(axis),
            end + halo.plus(axis) + spec.padding().plus(axis))
        .mapToObj(
            index -> {
              boolean hasOwner =
                  exchange.periodic().contains(axis) || (index >= 0 && index < cells);
              boolean near = index >= begin - asked.minus(axis) && index < end + asked.plus(axis);
              Role role =
                  index >= begin && index < end
                      ? Role.OWNED
                      : hasOwner && near ? Role.FILLED : Role.UNTOUCHED;
              boolean inWindow =
                  index >= exchange.window().begin(axis) && index < exchange.window().end(axis);
              return new Line(index, Math.floorMod(index, cells), role, inWindow);
            })
        .toList();
  }

  private FieldSpec place(FieldSpec described, Arena arena) {
    int length = length();
    return switch (spec.memory()) {
      case GRID -> described;
      case CONFINED_SEGMENT -> described.in(arena.allocate((long) length * spec.type().bytes()));
      case ARRAY ->
          switch (spec.type()) {
            case DOUBLE -> described.in(new double[length]);
            case FLOAT -> described.in(new float[length]);
            case LONG -> described.in(new long[length]);
            case INT -> described.in(new int[length]);
            case SHORT -> described.in(new short[length]);
            case BYTE -> described.in(new byte[length]);
          };
    };
  }

  private GridField create(FieldSpec placed) {
    return switch (spec.type()) {
      case DOUBLE -> placed.doubles();
      case FLOAT -> placed.floats();
      case LONG -> placed.longs();
      case INT -> placed.ints();
      case SHORT -> placed.shorts();
      case BYTE -> placed.bytes();
    };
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

  private static int count(Role role, Line a, Line b, Line c) {
    return (a.role == role ? 1 : 0) + (b.role == role ? 1 : 0) + (c.role == role ? 1 : 0);
  }

  private static long mix(long value) {
    long spread = (value + 1) * 0x9E3779B97F4A7C15L;
    return spread ^ (spread >>> 29);
  }
}
