package gcl.io;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.internal.netcdf.Header;
import gcl.internal.netcdf.NetcdfFile;
import gcl.internal.netcdf.Variable;
import gcl.internal.os.FileKind;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/**
 * A NetCDF file of any program, from which each rank reads its own part. It has the records that
 * were whole when it was opened. The format is CDF-1, 2 or 5, or with the module {@code
 * gcl-netcdf4} also NetCDF-4.
 *
 * {@snippet :
 * try (NetcdfReader in = NetcdfReader.open(comm, path)) {
 *   in.variable("depth").readInto(depth);
 *   in.variable("sst").at("time", 3).missingAs(0).readInto(temperature);
 * }
 * }
 */
public final class NetcdfReader implements AutoCloseable {
  private final CollectiveFile file;
  private final NetcdfFile contents;
  private final Header header;
  private final CfAxes cfAxes;

  private NetcdfReader(CollectiveFile file) {
    this.file = file;
    this.contents = file.openAnyFormat();
    this.header = contents.header();
    String kind = file.errors.fromFirst(() -> FileKind.of(file.path).name(), "", Codec.STRING);
    this.cfAxes = new CfAxes(header, FileKind.valueOf(kind));
  }

  /**
   * Opens a file and reads its header. Collective.
   *
   * @throws IllegalArgumentException if it is missing, truncated, damaged or in another format
   */
  public static NetcdfReader open(Communicator comm, Path path) {
    return CollectiveFile.handTo(comm, path, "read", NetcdfReader::new);
  }

  /** Returns the file's own attributes. */
  public Metadata metadata() {
    return new Metadata(header.attributes());
  }

  /** Returns the attributes of a group, such as {@code ocean/surface}. */
  public Metadata metadata(String group) {
    return new Metadata(find(() -> contents.attributesOfGroup(group)));
  }

  /** Returns the names of the variables. One in a group has a path, as {@code ocean/depth} does. */
  public List<String> names() {
    return header.variables().stream().map(Variable::name).toList();
  }

  /** Returns the length of the record dimension, which is usually time. */
  public long records() {
    return header.records();
  }

  /** Returns a variable, of which nothing is read yet. Local. */
  public NetcdfVariable variable(String name) {
    var whole = VariableSlice.of(header, cfAxes, find(() -> contents.variable(name)));
    return new NetcdfVariable(
        new SliceReader(file, contents, whole, ValueDecoder.Choices.NONE, /* withGhosts= */ false));
  }

  /** Closes the file, with no wait for other ranks. */
  @Override
  public void close() {
    file.close();
  }

  private <T> T find(Supplier<T> lookup) {
    try {
      return lookup.get();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("cannot read " + file.path + ": " + e.getMessage(), e);
    }
  }
}
