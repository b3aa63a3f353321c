package gcl.io;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.grid.GridField;
import gcl.group.Agreement;
import gcl.io.Contents.Entry;
import gcl.io.cdf.Header;
import gcl.io.cdf.Variable;
import gcl.transport.Turn;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * A solver's output: fields along a time axis, in one NetCDF file of the format CDF-5. Its bytes do
 * not depend on the number of ranks. Other programs may read it while it grows.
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
  private final JointFile file;
  private final List<Entry> timed;
  private final Header header;
  private final Records records;

  private NetcdfWriter(JointFile file, Contents contents, boolean resuming) {
    this.file = file;
    this.timed = contents.timed();
    List<String> facts = contents.facts();
    facts.add(resuming ? "resume()" : "create()");
    Agreement.require(file.comm, facts);
    Header wanted = file.verdict.fromEach(contents::layOut);
    if (resuming && JointFile.exists(file.comm, file.path)) {
      file.open(file.path, READ, WRITE);
      header = file.header();
      file.verdict.onFirst(() -> requireSame(wanted, contents));
    } else {
      header = wanted;
      Replacement.replace(file, () -> fill(contents));
    }
    this.records = new Records(file, header);
  }

  /** Starts describing a file, and does not touch it yet. This is not collective. */
  public static NetcdfSpec to(Path path) {
    return new NetcdfSpec(path);
  }

  static NetcdfWriter open(Path path, Contents contents, boolean resuming) {
    return JointFile.handTo(
        contents.communicator(), path, "write", file -> new NetcdfWriter(file, contents, resuming));
  }

  /**
   * Adds a record of the fields that the file was described with. When this returns the record is
   * on the disk; readers see all of it or none, also after a failure or a kill. Collective.
   *
   * @param time later than the last that this writer was given
   */
  public void append(double time) {
    append(time, timed.stream().map(Entry::field).toArray(GridField[]::new));
  }

  /**
   * Adds a record from other fields of the same types and sizes, in the order of the description,
   * as a solver needs that swaps its fields at each step.
   */
  public void append(double time, GridField... fields) {
    try (Turn _ = file.enter()) {
      List<String> facts = new ArrayList<>(List.of("the time " + time));
      for (GridField field : fields) {
        facts.add(Schema.fact(field.name(), field));
      }
      Agreement.require(file.comm, facts);
      List<Variable> variables = file.verdict.fromEach(() -> variables(fields));
      records.append(
          time,
          offset -> {
            try (var writer = new FieldWriter(file)) {
              for (int n = 0; n < fields.length; n++) {
                writer.write(fields[n], variables.get(n), offset);
              }
            }
          });
    }
  }

  /** Returns the number of records in the file. */
  public long records() {
    return records.count();
  }

  /** Closes the file, with no wait for other ranks. */
  @Override
  public void close() {
    file.close();
  }

  private void fill(Contents contents) {
    file.verdict.onFirst(
        () -> {
          file.write(0, MemorySegment.ofArray(header.encode()));
          contents.forEachStretch(header, file::write);
        });
    try (var writer = new FieldWriter(file)) {
      for (Entry entry : contents.entries()) {
        if (!entry.timed()) {
          writer.write(entry.field(), header.require(entry.name()), 0);
        }
      }
    }
  }

  private List<Variable> variables(GridField[] fields) {
    file.requireOpen();
    if (timed.isEmpty() || fields.length != timed.size()) {
      throw new IllegalArgumentException(
          "a record has the fields %s, and %d were given; describe the file with field() for each"
              .formatted(timed.stream().map(Entry::name).toList(), fields.length));
    }
    List<Variable> variables = new ArrayList<>();
    for (int n = 0; n < fields.length; n++) {
      variables.add(header.require(timed.get(n).name()));
      Schema.requireStorable(file.comm, fields[n]);
      Schema.requireFit(variables.get(n), fields[n]);
    }
    return variables;
  }

  private void requireSame(Header wanted, Contents contents) throws IOException {
    if (file.start(4)[3] != 5) {
      throw different("it is not in the format CDF-5");
    }
    List<String> found = header.variables().stream().map(Variable::toString).toList();
    List<String> described = wanted.variables().stream().map(Variable::toString).toList();
    if (!found.equals(described)) {
      throw different("it has %s but this run writes %s".formatted(found, described));
    }
    contents.forEachStretch(
        header,
        (position, expected) -> {
          var stored = MemorySegment.ofArray(new byte[(int) expected.byteSize()]);
          file.read(position, stored);
          if (stored.mismatch(expected) >= 0) {
            throw different("it has other coordinates");
          }
        });
  }

  private static IllegalArgumentException different(String how) {
    return new IllegalArgumentException(how + "; name another file, or replace it with create()");
  }
}
