package gcl.ompi.binding;

import gcl.error.CommunicationException;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Field;
import java.nio.ByteBuffer;
import java.util.Objects;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.jspecify.annotations.Nullable;

/** An {@code mpi.Request}, and the status of the last receive or probe. */
final class JavaRequest implements MpiRequest {
  private static final int COUNT_IN_STATUS = 4;

  private Request request = MPI.REQUEST_NULL;
  private boolean wantsStatus;
  private @Nullable Status status;

  @Override
  public void post(
      RequestKind operation, MpiComm comm, int peer, int tag, long address, long bytes) {
    Comm on = of(comm);
    ByteBuffer buffer = at(address);
    boolean large = bytes > Integer.MAX_VALUE;
    int count = large ? 1 : (int) bytes;
    wantsStatus = operation == RequestKind.RECEIVE;
    try {
      Datatype type = large ? largeType(bytes) : MPI.BYTE;
      request =
          switch (operation) {
            case SEND -> on.iSend(buffer, count, type, peer, tag);
            case RECEIVE -> on.iRecv(buffer, count, type, orAnySource(peer), orAnyTag(tag));
            case PERSISTENT_SEND -> on.sendInit(buffer, count, type, peer, tag);
            case PERSISTENT_RECEIVE ->
                on.recvInit(buffer, count, type, orAnySource(peer), orAnyTag(tag));
          };
      if (large) {
        type.free(); // the request keeps its own reference
      }
    } catch (MPIException e) {
      throw Calls.failure(operation.function(), e);
    }
  }

  /** Takes over a request that has no status. */
  void hold(Request started) {
    wantsStatus = false;
    request = started;
  }

  @Override
  public boolean probe(MpiComm comm, int source, int tag) {
    try {
      status = of(comm).iProbe(orAnySource(source), orAnyTag(tag));
      return status != null;
    } catch (MPIException e) {
      throw Calls.failure("MPI_Iprobe", e);
    }
  }

  @Override
  public void start() {
    try {
      ((Prequest) request).start();
    } catch (MPIException e) {
      throw Calls.failure("MPI_Start", e);
    }
  }

  @Override
  public boolean test() {
    try {
      if (!wantsStatus) {
        return request.test();
      }
      status = request.testStatus();
      return status != null;
    } catch (MPIException e) {
      throw Calls.failure("MPI_Test", e);
    }
  }

  @Override
  public void cancel() {
    Calls.run("MPI_Cancel", request::cancel);
  }

  @Override
  public void free() {
    Calls.run("MPI_Request_free", request::free);
  }

  @Override
  public int source() {
    return status().getSource();
  }

  @Override
  public int tag() {
    return status().getTag();
  }

  @Override
  public long bytes() {
    try {
      int count = status().getCount(MPI.BYTE);
      return count != MPI.UNDEFINED ? count : largeCount(status());
    } catch (MPIException e) {
      throw Calls.failure("MPI_Get_count", e);
    }
  }

  /** {@code Status.getElementsX} crashes the JVM, so this reads the count where it would. */
  private static long largeCount(Status status) {
    try {
      Field data = Status.class.getDeclaredField("data");
      data.setAccessible(true);
      return ((long[]) data.get(status))[COUNT_IN_STATUS];
    } catch (ReflectiveOperationException e) {
      throw new CommunicationException(
          "this mpi.jar cannot tell the length of a message past 2 GiB; use the transport mpi", e);
    }
  }

  private Status status() {
    return Objects.requireNonNull(status);
  }

  private static int orAnySource(int rank) {
    return rank == MpiRequest.ANY ? MPI.ANY_SOURCE : rank;
  }

  private static int orAnyTag(int tag) {
    return tag == MpiRequest.ANY ? MPI.ANY_TAG : tag;
  }

  private static Comm of(MpiComm comm) {
    return ((JavaComm) comm).comm();
  }

  /** The bindings take only a direct buffer's address, so its 2 GiB limit does not bind. */
  static ByteBuffer at(long address) {
    return MemorySegment.ofAddress(address).asByteBuffer();
  }

  /** Returns the type that {@link RequestKind#BLOCK_BYTES} describes. */
  private static Datatype largeType(long bytes) throws MPIException {
    int odd = (int) (bytes % RequestKind.BLOCK_BYTES);
    int blocks = Math.toIntExact(bytes / RequestKind.BLOCK_BYTES);
    Datatype block = Datatype.createContiguous(RequestKind.BLOCK_BYTES, MPI.BYTE);
    try {
      Datatype type =
          Datatype.createStruct(
              new int[] {odd, blocks}, new int[] {0, odd}, new Datatype[] {MPI.BYTE, block});
      type.commit();
      return type;
    } finally {
      block.free();
    }
  }
}
