package gcl.internal.transport.mpi;

import gcl.error.CommunicationException;
import gcl.internal.os.NativeBuffer;
import gcl.internal.transport.RmaWindow;
import gcl.internal.transport.WaitTimeout;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One rank's MPI windows.
 *
 * <p>{@code MPI_Win_free} blocks for all members, and a rank may close a window because it is
 * failing. So closing only gives the pages back. MPI's window is freed when its members are next
 * known to be together: as they make another, or as the job ends.
 */
final class RmaWindows {
  /** Other ranks may write to a window that is never freed, whatever becomes of its job. */
  private static final Set<MpiRmaWindow> unfreed = ConcurrentHashMap.newKeySet();

  private final RequestPool requests;
  private final WaitTimeout timeout;

  /** Oldest first, which is an order that all ranks agree on. */
  private final List<MpiRmaWindow> windows = new ArrayList<>();

  RmaWindows(RequestPool requests, WaitTimeout timeout) {
    this.requests = requests;
    this.timeout = timeout;
  }

  /** Makes a window that takes over {@code comm}, whose ranks are the world's {@code members}. */
  RmaWindow open(MpiComm comm, int[] members, NativeBuffer block, long longest) {
    freeClosed(comm, members);
    try {
      MpiRmaWindow window =
          Polling.blocking(
              timeout,
              "MPI_Win_create",
              () -> new MpiRmaWindow(requests, comm, members, block, longest),
              Abort::process);
      unfreed.add(window);
      windows.add(window);
      return window;
    } catch (MpiException e) {
      comm.free();
      throw new CommunicationException(
          ("this MPI cannot make a window over these ranks (%s); with Open MPI 4 on a network"
                  + " without RDMA, set OMPI_MCA_osc=sm,pt2pt")
              .formatted(e.getMessage()),
          e);
    } catch (IllegalArgumentException e) {
      comm.free();
      throw e;
    }
  }

  /** Returns whether any window may still be reached, which needs this rank to call MPI. */
  boolean advance() {
    boolean reachable = false;
    for (int n = 0; n < windows.size(); n++) {
      reachable |= !windows.get(n).releaseIfAllClosed();
    }
    return reachable;
  }

  /** Returns the bytes of this rank's one-sided operations that are under way. */
  long bytesUnderWay() {
    return windows.stream().mapToLong(MpiRmaWindow::bytesUnderWay).sum();
  }

  /** Frees every window. All ranks of the job are about to call this. */
  void freeAll() {
    List.copyOf(windows).forEach(this::free);
  }

  private void freeClosed(MpiComm comm, int[] members) {
    List<MpiRmaWindow> theirs =
        windows.stream().filter(window -> Arrays.equals(window.members, members)).toList();
    if (theirs.isEmpty()) {
      return;
    }
    long[] closed = theirs.stream().mapToLong(window -> window.isClosed() ? 1 : 0).toArray();
    var all = new Gathering(requests.takeRequest(), comm, closed);
    Polling.await(timeout, "MPI_Iallgather", all::test);
    for (int n = 0; n < closed.length; n++) {
      if (all.ranksWith(n, 1).cardinality() == members.length) {
        free(theirs.get(n));
      }
    }
  }

  private void free(MpiRmaWindow window) {
    window.free(timeout);
    windows.remove(window);
    unfreed.remove(window);
  }
}
