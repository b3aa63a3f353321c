package gcl.internal.transport.mpi.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiWindow;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A C {@code MPI_Comm}. */
record ForeignComm(Library library, long handle) implements MpiComm {
  @Override
  public int rank() {
    return library.callForInt("MPI_Comm_rank", handle);
  }

  @Override
  public int size() {
    return library.callForInt("MPI_Comm_size", handle);
  }

  @Override
  public Copying startCopy() {
    MemorySegment copy = Arena.ofAuto().allocate(JAVA_LONG);
    var request = new ForeignRequest(library);
    library.call("MPI_Comm_idup", handle, copy.address(), request.handleAddress());
    return new Copying(
        request::test, () -> returningErrors(Library.read(copy, library.abi().handleBytes())));
  }

  @Override
  public MpiComm subset(int[] members, int tag) {
    long all = library.callForHandle("MPI_Comm_group", handle);
    try (Arena arena = Arena.ofConfined()) {
      long ranks = arena.allocateFrom(JAVA_INT, members).address();
      long group = library.callForHandle("MPI_Group_incl", all, members.length, ranks);
      try {
        return returningErrors(library.callForHandle("MPI_Comm_create_group", handle, group, tag));
      } finally {
        library.callOnHandle("MPI_Group_free", group);
      }
    } finally {
      library.callOnHandle("MPI_Group_free", all);
    }
  }

  @Override
  public MpiWindow createWindow(long address, long bytes, long longest) {
    return ForeignWindow.create(library, handle, address, bytes);
  }

  @Override
  public void free() {
    library.callOnHandle("MPI_Comm_free", handle);
  }

  private MpiComm returningErrors(long comm) {
    library.call("MPI_Comm_set_errhandler", comm, library.abi().handles().errorsReturn());
    return new ForeignComm(library, comm);
  }
}
