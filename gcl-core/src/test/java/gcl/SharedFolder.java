package gcl;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** A temporary folder of all ranks. Making and closing it are collective. */
final class SharedFolder implements AutoCloseable {
  private final Communicator comm;
  private final Path path;

  SharedFolder(Communicator comm) {
    this.comm = comm;
    try {
      String own = comm.rank() == 0 ? Files.createTempDirectory("gcl-test").toString() : "";
      path = Path.of(comm.broadcast(0, own, Codec.STRING));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Path file(String name) {
    return path.resolve(name);
  }

  @Override
  public void close() {
    comm.barrier();
    if (comm.rank() == 0) {
      try (Stream<Path> files = Files.list(path)) {
        for (Path file : files.toList()) {
          Files.delete(file);
        }
        Files.delete(path);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }
}
