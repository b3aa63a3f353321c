package gcl.programs.mpi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.internal.transport.mpi.binding.Signals;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;

/**
 * Plays a Fortran program that starts and finalises MPI itself, on three ranks. It calls MPI's
 * Fortran library, so its handles are the real thing.
 */
@SuppressWarnings("restricted")
final class Host {
  private final SymbolLookup fortran;

  private Host(String library) {
    Signals.protect();
    fortran = SymbolLookup.libraryLookup(library, Arena.global());
  }

  /** Takes the Fortran library, and its {@code MPI_COMM_WORLD}. */
  public static void main(String[] args) throws Throwable {
    assertThatThrownBy(() -> World.attach(0)).hasMessageContaining("has not been started");
    var host = new Host(args[0]);
    int world = Integer.decode(args[1]);
    host.call("mpi_init_");
    int rank = host.call("mpi_comm_rank_", world, 0)[1];
    int half = host.call("mpi_comm_split_", world, rank % 2, -rank, 0)[3];

    assertThatThrownBy(() -> World.attach(12_345)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(CompletableFuture.runAsync(() -> World.attach(half))::join)
        .hasMessageContaining("MPI_THREAD_SERIALIZED");
    try (World guest = World.attach(half)) {
      Communicator comm = guest.communicator();
      assertThat(comm.rank()).isEqualTo(rank == 0 ? 1 : 0);
      assertThat(comm.allReduce(rank, Reduction.SUM)).isEqualTo(rank == 1 ? 1 : 2);
      HaloCases.exchangeOnce(comm);
    }
    assertThat(World.call(3, Communicator::rank)).isEqualTo(rank);

    System.setProperty("gcl.summary", "on"); // whose report is the first to need MPI on closing
    World forgotten = World.attach(half);
    host.call("mpi_barrier_", world);
    host.call("mpi_finalize_");
    assertThatThrownBy(forgotten::close).hasMessageContaining("close that first");
    assertThatThrownBy(World::join).hasMessageContaining("has been finalised");
    System.out.println("rank " + rank + " finalised");
  }

  /** Calls a subroutine of integers, and returns what they are afterwards. */
  private int[] call(String name, int... arguments) throws Throwable {
    int count = arguments.length + 1;
    MemorySegment cells = Arena.ofAuto().allocateFrom(JAVA_INT, Arrays.copyOf(arguments, count));
    var layouts = new MemoryLayout[count];
    var pointers = new Object[count];
    for (int n = 0; n < count; n++) {
      layouts[n] = ADDRESS;
      pointers[n] = cells.asSlice(n * JAVA_INT.byteSize());
    }
    Linker.nativeLinker()
        .downcallHandle(fortran.findOrThrow(name), FunctionDescriptor.ofVoid(layouts))
        .invokeWithArguments(pointers);
    int[] after = cells.toArray(JAVA_INT);
    assertThat(after[count - 1]).as("the error code of %s", name).isZero();
    return after;
  }
}
