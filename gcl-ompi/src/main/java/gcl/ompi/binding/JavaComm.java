package gcl.ompi.binding;

import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiWindow;
import mpi.Group;
import mpi.Intracomm;
import mpi.MPI;

/** An {@code mpi.Intracomm}. */
record JavaComm(Intracomm comm) implements MpiComm {
  static MpiComm returningErrors(Intracomm comm) {
    Calls.run("MPI_Comm_set_errhandler", () -> comm.setErrhandler(MPI.ERRORS_RETURN));
    return new JavaComm(comm);
  }

  @Override
  public int rank() {
    return Calls.get("MPI_Comm_rank", comm::getRank);
  }

  @Override
  public int size() {
    return Calls.get("MPI_Comm_size", comm::getSize);
  }

  @Override
  public Copying startCopy() {
    Intracomm copy = Calls.get("MPI_Comm_idup", comm::iDup);
    return new Copying(
        () -> Calls.get("MPI_Test", copy.getRequest()::test), () -> returningErrors(copy));
  }

  @Override
  public MpiComm subset(int[] members, int tag) {
    Group all = Calls.get("MPI_Comm_group", comm::getGroup);
    try {
      Group group = Calls.get("MPI_Group_incl", () -> all.incl(members));
      try {
        return returningErrors(
            Calls.get("MPI_Comm_create_group", () -> comm.createGroup(group, tag)));
      } finally {
        Calls.run("MPI_Group_free", group::free);
      }
    } finally {
      Calls.run("MPI_Group_free", all::free);
    }
  }

  @Override
  public MpiWindow createWindow(long address, long bytes, long longest) {
    return JavaWindow.create(comm, address, bytes, longest);
  }

  @Override
  public void free() {
    Calls.run("MPI_Comm_free", comm::free);
  }
}
