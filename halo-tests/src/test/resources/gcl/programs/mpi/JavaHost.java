import gcl.World;
import gcl.comm.Reduction;
import gcl.ompi.OpenMpi;
import mpi.Intracomm;
import mpi.MPI;

/** A program on Open MPI's Java bindings. It is compiled as it runs, since it needs mpi.jar. */
public class JavaHost {
  public static void main(String[] args) throws Exception {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    Intracomm half = MPI.COMM_WORLD.split(rank % 2, 0);
    int sum;
    try (World guest = OpenMpi.attach(half)) {
      sum = guest.communicator().allReduce(rank, Reduction.SUM);
    }
    half.barrier();
    MPI.Finalize();
    System.out.println("rank " + rank + " has " + sum);
  }
}
