package gcl.netcdf4;

import gcl.internal.netcdf.ByteSource;
import gcl.internal.netcdf.Netcdf4Provider;
import gcl.internal.netcdf.NetcdfFile;
import java.io.IOException;

/** What {@link java.util.ServiceLoader} finds. */
public final class Hdf5Provider implements Netcdf4Provider {
  /** Called by the service loader. */
  public Hdf5Provider() {
    // jHDF logs through SLF4J, which would warn on every rank of a solver that has no logger.
    System.getProperties().putIfAbsent("slf4j.internal.verbosity", "ERROR");
  }

  @Override
  public NetcdfFile open(ByteSource file, long fileBytes) throws IOException {
    var channel = new MetadataChannel(file, fileBytes);
    return channel.parse(() -> new Hdf5File(channel));
  }
}
