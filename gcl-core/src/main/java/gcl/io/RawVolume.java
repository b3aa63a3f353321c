package gcl.io;

import gcl.geometry.Axis;
import gcl.geometry.Box;
import gcl.grid.GridField;
import gcl.internal.netcdf.Chunks.Contiguous;
import gcl.internal.netcdf.ValueType;
import gcl.internal.netcdf.Variable;
import gcl.internal.runtime.Agreement;
import gcl.internal.tile.FieldTile;
import gcl.io.ValueDecoder.Choices;
import gcl.io.ValueDecoder.Invalid;
import gcl.memory.ScalarType;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * A file of bare values, as scanners and Fortran programs write them. A cell's components come
 * first, then x, y and z. It is immutable: each method that describes the file returns a copy.
 *
 * {@snippet :
 * RawVolume.of(path, UNSIGNED_SHORT, LITTLE_ENDIAN).header(512).readInto(density);
 * }
 */
public final class RawVolume {
  /** A larger volume, and its cell that a field's first cell gets. */
  private record Window(Box volume, int i, int j, int k) {}

  private final Path path;
  private final ScalarType type;
  private final ByteOrder order;

  // Set only on a new copy, before it is returned.
  private long header;
  private long trailer;
  private boolean isFortranRecord;
  private Optional<Window> window = Optional.empty();
  private OptionalDouble missing = OptionalDouble.empty();

  private RawVolume(Path path, ScalarType type, ByteOrder order) {
    this.path = Objects.requireNonNull(path);
    this.type = Objects.requireNonNull(type);
    this.order = Objects.requireNonNull(order);
  }

  /** Describes a file by the type and the byte order of its values. This is not collective. */
  public static RawVolume of(Path path, ScalarType type, ByteOrder order) {
    return new RawVolume(path, type, order);
  }

  /** Skips so many bytes at the start. */
  public RawVolume header(long bytes) {
    return with(copy -> copy.header = checked(bytes));
  }

  /** Allows so many bytes after the values. */
  public RawVolume trailer(long bytes) {
    return with(copy -> copy.trailer = checked(bytes));
  }

  /**
   * Takes the file for one unformatted record of Fortran, of up to 2 GiB, which has its length in
   * the four bytes at each end. That length is checked, and so is the byte order.
   */
  public RawVolume fortranRecord() {
    return header(Integer.BYTES).trailer(Integer.BYTES).with(copy -> copy.isFortranRecord = true);
  }

  /**
   * Reads a part of a volume that is larger than the field.
   *
   * @param volume the size of the whole, as from {@code Box.of(nx, ny, nz)}
   * @param i with {@code j} and {@code k}, the cell of the volume that the field's first cell gets
   */
  public RawVolume window(Box volume, int i, int j, int k) {
    return with(copy -> copy.window = Optional.of(new Window(volume, i, j, k)));
  }

  /** Puts this value where the file has NaN. */
  public RawVolume missingAs(double value) {
    return with(copy -> copy.missing = OptionalDouble.of(value));
  }

  /**
   * Fills the owned cells of a field of any type. Collective over the field's ranks.
   *
   * @throws IllegalArgumentException before any cell is changed, if the file has another length
   *     than its description gives, or a value that the field's type cannot hold
   */
  public void readInto(GridField field) {
    CollectiveFile.use(field.grid().communicator(), path, "read", file -> fill(file, field));
  }

  @Override
  public String toString() {
    return "%s %ss between %d and %d other bytes%s, with NaN as %s"
        .formatted(
            order,
            type,
            header,
            trailer,
            window.map(each -> " in " + each).orElse(""),
            missing.orElse(Double.NaN));
  }

  private void fill(CollectiveFile file, GridField field) {
    Agreement.require(
        file.comm, List.of(toString(), Schema.fact(field.name(), FieldTile.of(field))));
    file.errors.onAll(() -> FieldFiller.requireFillable(file.comm, field));
    Box volume = file.errors.fromEach(() -> volume(field));
    long cellBytes = (long) field.layout().components() * type.bytes();
    file.openAnyBytes();
    file.errors.onAll(() -> requireLength(file.size(), volume, cellBytes));
    file.errors.onFirst(() -> requireRecordLength(file));
    var values = new Contiguous(header, ValueType.of(type), order);
    var variable =
        new Variable(String.valueOf(path.getFileName()), values.type(), List.of(), List.of());
    var decoder =
        new ValueDecoder(
            variable,
            ValueType.of(field.type()),
            new Choices(missing, Invalid.KEPT),
            /* defaultFillIsMissing= */ false);
    ByteLayout byteLayout = ByteLayout.dense(0, volume, List.of(Axis.values()), cellBytes);
    Function<Box, List<StridedSource>> partsOf =
        cells -> List.of(StridedSource.of(file, cells, byteLayout));
    try (var reader = new AggregatedReader(file)) {
      new FieldFiller(field, 0, decoder)
          .fill(
              consumer -> reader.read(values, field.owned(), partsOf, ByteObserver.NONE, consumer));
    }
  }

  /** Returns the cells of the file, by the field's indices. */
  private Box volume(GridField field) {
    if (window.isEmpty()) {
      return field.domain();
    }
    Window part = window.get();
    int[] corner = {part.i, part.j, part.k};
    Box volume = part.volume;
    for (Axis axis : Axis.values()) {
      int first = corner[axis.index()];
      if (first < volume.begin(axis) || first > volume.end(axis) - field.domain().size(axis)) {
        throw new IllegalArgumentException(
            "the field's %d points in %s from %d on leave the volume %s; keep the window within it"
                .formatted(field.domain().size(axis), axis, first, part.volume));
      }
      volume = volume.shift(axis, -first);
    }
    return volume;
  }

  private void requireLength(long found, Box volume, long cellBytes) {
    BigInteger wanted =
        Stream.of(Axis.values())
            .map(axis -> BigInteger.valueOf(volume.size(axis)))
            .reduce(BigInteger.valueOf(cellBytes), BigInteger::multiply)
            .add(BigInteger.valueOf(header))
            .add(BigInteger.valueOf(trailer));
    if (!wanted.equals(BigInteger.valueOf(found))) {
      throw new IllegalArgumentException(
          ("it has %d bytes, but %dx%dx%d cells of %d bytes with a header of %d and a trailer of %d"
                  + " make %d; check the sizes, the type, header() and trailer()")
              .formatted(
                  found,
                  volume.size(Axis.X),
                  volume.size(Axis.Y),
                  volume.size(Axis.Z),
                  cellBytes,
                  header,
                  trailer,
                  wanted));
    }
  }

  private void requireRecordLength(CollectiveFile file) throws IOException {
    if (isFortranRecord) {
      int claimed =
          ByteBuffer.wrap(Arrays.copyOf(file.start(Integer.BYTES), Integer.BYTES))
              .order(order)
              .getInt();
      if (claimed != file.size() - 2 * Integer.BYTES) {
        throw new IllegalArgumentException(
            "it has %d bytes, but begins with the record length %d; check the byte order, and that it has one record"
                .formatted(file.size(), claimed));
      }
    }
  }

  private static long checked(long bytes) {
    if (bytes < 0) {
      throw new IllegalArgumentException("cannot skip %d bytes; give 0 or more".formatted(bytes));
    }
    return bytes;
  }

  private RawVolume with(Consumer<RawVolume> change) {
    var copy = new RawVolume(path, type, order);
    copy.header = header;
    copy.trailer = trailer;
    copy.isFortranRecord = isFortranRecord;
    copy.window = window;
    copy.missing = missing;
    change.accept(copy);
    return copy;
  }
}
