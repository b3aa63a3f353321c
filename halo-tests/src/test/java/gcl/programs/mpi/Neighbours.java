package gcl.programs.mpi;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.halo.HaloExchange;
import gcl.halo.Route;
import gcl.internal.os.SharedFile;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The ranks' side of {@link TwoHostsTest}: who reaches whom, and how. */
final class Neighbours {
  private Neighbours() {}

  public static void main(String[] args) {
    World.run(4, Neighbours::check);
  }

  private static void check(Communicator comm) {
    assertThat(comm.allGather(comm.host(), Codec.STRING))
        .containsExactly("host1", "host1", "host2", "host2");
    assertThat(TransportCases.sharesMemoryWith(comm, comm.rank() ^ 1)).isTrue();
    assertThat(TransportCases.sharesMemoryWith(comm, comm.rank() ^ 2)).isFalse();
    exchange(comm, "with room");
    // Open MPI first touches more of its own shared memory after 16 messages to a peer.
    for (int n = 0; n < 64; n++) {
      comm.barrier();
    }
    List<SharedFile> ballast = fillSharedMemory();
    comm.barrier();
    exchange(comm, "without room");
    ballast.forEach(SharedFile::close);
  }

  private static void exchange(Communicator comm, String when) {
    try (Grid grid = HaloCases.open(comm)) {
      DoubleField u = HaloCases.filled(grid, "u", 1);
      HaloExchange halo = HaloExchange.plan(u);
      long before = bytesReceivedByWire();
      comm.barrier();
      halo.exchange();
      HaloCases.verify(u, 1);
      comm.barrier();
      long far =
          halo.messageSizes().entrySet().stream()
              .filter(entry -> entry.getKey() / 2 != comm.rank() / 2)
              .mapToLong(entry -> entry.getValue())
              .sum();
      assertThat(far).isPositive();
      assertThat(bytesReceivedByWire() - before).isGreaterThan(far);
      if (comm.rank() == 0) {
        System.out.println(when + ": " + halo.describe());
      }
      DoubleField v = HaloCases.filled(grid, "v", -1);
      halo.pin(Route.STRAIGHT);
      halo.exchange(v);
      HaloCases.verify(v, -1);
    }
  }

  /** Leaves less than an exchange needs. */
  private static List<SharedFile> fillSharedMemory() {
    List<SharedFile> files = new ArrayList<>();
    for (long bytes = 1 << 26; bytes >= 1 << 12; bytes /= 2) {
      long size = bytes;
      Stream.generate(() -> SharedFile.create(Path.of("/dev/shm"), size))
          .takeWhile(Optional::isPresent)
          .forEach(file -> files.add(file.orElseThrow()));
    }
    return files;
  }

  private static long bytesReceivedByWire() {
    try {
      return Long.parseLong(
          Files.readString(Path.of("/sys/class/net/wire/statistics/rx_bytes")).strip());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
