package gcl.internal.transport.mpi;

import gcl.internal.os.NativeBuffer;
import gcl.internal.os.SharedFile;
import gcl.internal.transport.SharedMemory;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;

/** Memory between the processes of one host. */
record MpiSharedMemory(Hosts hosts) implements SharedMemory {
  private static final Path FOLDER = Path.of("/dev/shm");

  @Override
  public boolean reaches(int rank) {
    return hosts.isOnThisHost(rank);
  }

  @Override
  public Optional<Offer> offer(long bytes) {
    return SharedFile.create(FOLDER, bytes)
        .map(file -> new Offer(file.block(), file.handle(), file::close));
  }

  @Override
  public Optional<NativeBuffer> attach(int rank, long handle, long bytes) {
    OptionalLong pid = hosts.pid(rank);
    return pid.isPresent() ? SharedFile.attach(pid.getAsLong(), handle, bytes) : Optional.empty();
  }
}
