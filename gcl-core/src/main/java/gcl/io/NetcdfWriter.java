package gcl.io;

import gcl.grid.DistributedField;
import gcl.internal.netcdf.Header;
import gcl.internal.os.FileKind;
import gcl.internal.runtime.Agreement;
import gcl.internal.spi.RankLock;
import gcl.internal.tile.FieldTile;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A solver's output: fields along a time axis, in one NetCDF file of the format CDF-2, or CDF-5 if
 * its types or sizes need that. Its bytes do not depend on the number of ranks. Other programs may
 * read it while it grows, and a second writer is refused until this one is closed or its job has
 * ended.
 *
 * {@snippet :
 * try (NetcdfWriter out =
 *     NetcdfWriter.to(path)
 *         .coordinate(X, cells -> cells * dx, Metadata.of("units", "m"))
 *         .field(h, Metadata.of("units", "m"))
 *         .fields(u, v)
 *         .create()) {
 *   out.append(time);
 * }
 * }
 */
public final class NetcdfWriter implements AutoCloseable {
  private final CollectiveFile file;
  private final List<OutputField> described;
  private final Header header;
  private final Series series;
  private final Optional<WriteSchedule.Deferred> deferred;
  private final FieldWriter writer;
  private final Records records;

  NetcdfWriter(
      CollectiveFile file, OutputContents contents, boolean resuming, boolean writesBehind) {
    this.file = file;
    this.described = contents.inRecords();
    List<String> facts = contents.facts();
    facts.add(resuming ? "resume()" : "create()");
    facts.add(writesBehind ? "writeBehind()" : "no writeBehind()");
    Agreement.require(file.comm, facts);
    Header wanted = file.errors.fromEach(contents::layOut);
    // Attributes that cannot be applied are refused before the path is touched.
    file.errors.onAll(() -> contents.fields().forEach(field -> field.in(wanted)));
    this.series = file.errors.fromEach(() -> new Series(wanted, contents.series()));
    boolean exists = file.claim(FileKind.OUTPUT);
    if (resuming && exists) {
      header = file.openToExtend();
      new Resumption(file, header, contents).requireSame(wanted);
    } else {
      header = wanted;
      file.replace(() -> fill(contents), this::keepOldFile);
    }
    this.deferred = writesBehind ? Optional.of(new WriteSchedule.Deferred()) : Optional.empty();
    this.writer =
        deferred.isPresent() ? new FieldWriter(file, deferred.get()) : new FieldWriter(file);
    this.records = new Records(file, header, deferred);
    if (writesBehind) {
      file.comm.context().deferredWrites().put(this, records::flush);
    }
  }

  /** Starts describing a file, and does not touch it yet. This is not collective. */
  public static NetcdfSpec to(Path path) {
    return new NetcdfSpec(path);
  }

  /**
   * Adds a record of the fields that the file was described with. Readers see all of it or none,
   * also after a failure or a kill. Collective.
   *
   * <p>When this returns the record is on the disk. With {@link NetcdfSpec#writeBehind} it has only
   * been copied. This then first does a {@link #flush}, and adds nothing if that throws.
   *
   * @param time later than the last that this writer was given
   */
  public void append(double time) {
    append(time, Metadata.NONE);
  }

  /**
   * Adds a record from other fields of the same types and sizes, in the order of the description.
   */
  public void append(double time, DistributedField... fields) {
    append(time, Metadata.NONE, fields);
  }

  /** Adds a record with a value for each {@link NetcdfSpec#series}, the same on all ranks. */
  public void append(double time, Metadata values) {
    append(time, values, describedFields().toArray(DistributedField[]::new));
  }

  /** Adds a record with those values, from other fields. */
  public void append(double time, Metadata values, DistributedField... fields) {
    file.run(
        () -> {
          List<String> facts = new ArrayList<>(List.of("the time " + time));
          values.attributes.forEach(each -> facts.add(each.toString()));
          List<FieldTile> tiles =
              Stream.of(fields).flatMap(field -> FieldTile.allOf(field).stream()).toList();
          tiles.forEach(tile -> facts.add(Schema.fact(tile.field().name(), tile)));
          Agreement.require(file.comm, facts);
          records.flush();
          List<StoredField> stored = file.errors.fromEach(() -> stored(fields.length, tiles));
          Map<String, MemorySegment> numbers =
              file.errors.fromEach(() -> series.encode(time, values));
          records.append(
              time,
              offset -> {
                numbers.forEach(
                    (name, bytes) ->
                        writer.writeOnFirst(header.require(name).begin() + offset, bytes));
                stored.forEach(field -> writer.write(field, offset, ByteObserver.NONE));
              });
        });
  }

  /**
   * Waits until a record that is being written behind the solver is on the disk. Collective.
   *
   * @throws gcl.error.FileException if writing it has failed, which leaves the file without it
   */
  public void flush() {
    file.run(records::flush);
  }

  /** Returns the number of records in the file, with one that is still being written. */
  public long records() {
    return records.count();
  }

  /**
   * Closes the file. That waits for no other rank, unless a record is still being written behind
   * the solver. It then waits and throws as {@link #flush} does.
   */
  @Override
  public void close() {
    try (RankLock _ = file.comm.context().enter();
        file;
        writer) {
      try {
        file.comm.context().deferredWrites().remove(this);
        records.flush();
      } finally {
        deferred.ifPresent(WriteSchedule.Deferred::close);
      }
    }
  }

  private void fill(OutputContents contents) {
    file.errors.onFirst(
        () -> {
          file.write(0, MemorySegment.ofArray(header.encode()));
          contents
              .axes()
              .forEachStretch(
                  header,
                  (variable, first, bytes) ->
                      file.write(variable.begin() + first * Double.BYTES, bytes));
        });
    try (var atOnce = new FieldWriter(file)) {
      contents.constants(header).forEach(field -> atOnce.write(field, 0, ByteObserver.NONE));
    }
  }

  private void keepOldFile() throws IOException {
    if (file.destination().differsFromDraft()) {
      Path kept = file.destination().keepFileAsSuperseded();
      System.err.println(
          "gcl: %s starts anew; the old file is kept as %s".formatted(file.path, kept));
    }
  }

  private Stream<DistributedField> describedFields() {
    return described.stream().filter(each -> each.tile().tile() == 0).map(OutputField::field);
  }

  private List<StoredField> stored(int fields, List<FieldTile> tiles) {
    file.requireOpen();
    if (described.isEmpty() && series.isEmpty()) {
      throw new IllegalArgumentException(
          "the file has only constants, so it has no records; describe it with a field() or a series()");
    }
    if (!tiles.stream()
        .map(FieldTile::tile)
        .toList()
        .equals(described.stream().map(each -> each.tile().tile()).toList())) {
      throw new IllegalArgumentException(
          "a record has the fields %s, and %d were given; describe the file with field() for each"
              .formatted(describedFields().map(DistributedField::name).toList(), fields));
    }
    List<StoredField> stored = new ArrayList<>();
    for (int n = 0; n < tiles.size(); n++) {
      FieldTile tile = tiles.get(n);
      OutputField like = described.get(n);
      Schema.requireStorable(file.comm, tile);
      Schema.requireFit(Schema.describe(like.names().getFirst(), like.tile()), tile);
      like.in(header).forEach(part -> stored.add(part.of(tile)));
    }
    return stored;
  }
}
