package gcl.programs.commtest;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;

import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.geometry.Box;
import gcl.internal.os.Bytes;
import gcl.internal.os.FreeMemory;

/** The memory that a run needs. Sizes are doubles here, since a user's can overflow a long. */
final class MemoryEstimate {
  /** Each field of each rank is rounded up to whole pages, and is described on the Java heap. */
  private static final double OVERHEAD = 8192;

  /** A ghost may pass through a buffer of its owner's and one of its receiver's. */
  private static final int BUFFERS = 2;

  private MemoryEstimate() {}

  /** Returns the bytes of all ranks' fields. */
  static double fields(CommTestSetup setup) {
    var grid = setup.decomposition().processGrid();
    Domain domain = setup.domain();
    double columns =
        columns(domain.cells(X), domain.cells(Y), grid.x(), grid.y(), domain.nblines());
    return domain.globe().tiles() * columns * columnBytes(setup);
  }

  /** Refuses a run whose ranks do not all fit on this host. */
  static void requireRoomForAll(CommTestSetup setup) {
    var grid = setup.decomposition().processGrid();
    require(
        setup.domain().globe().tiles()
            * bytes(setup, setup.decomposition().domain(), grid.x(), grid.y()),
        "this host");
  }

  /** Refuses a run whose ranks on the caller's host do not fit there. This is collective. */
  static void requireRoomOnEachHost(CommTestSetup setup, Communicator comm) {
    double own =
        setup.subdomains().of(comm.rank()).stream()
            .mapToDouble(each -> bytes(setup, each.owned(), 1, 1))
            .sum();
    try (Communicator host = comm.splitByHost()) {
      require(host.allReduce(own, Reduction.SUM), comm.host());
    }
    comm.barrier(); // no rank allocates while another still measures
  }

  private static void require(double needed, String host) {
    long free = FreeMemory.bytes();
    if (needed > (double) free) {
      String amount = needed < 0x1p63 ? Bytes.format((long) needed) : "more than 8 EiB";
      throw new IllegalArgumentException(
          "the fields and buffers need %s but %s has %s free; lower --ie, --je, --ke or the number of tracers, or use more hosts"
              .formatted(amount, host, Bytes.format(free)));
    }
  }

  /** Returns what {@code px} by {@code py} ranks need for the cells of a box. */
  private static double bytes(CommTestSetup setup, Box box, int px, int py) {
    Domain domain = setup.domain();
    double allocated = columns(box.size(X), box.size(Y), px, py, domain.nblines());
    double reached = columns(box.size(X), box.size(Y), px, py, domain.exchanged());
    double buffered = setup.ranks() == 1 ? 0 : reached - (double) box.size(X) * box.size(Y);
    return (allocated + BUFFERS * buffered) * columnBytes(setup)
        + OVERHEAD * px * py * setup.tracers();
  }

  private static double columns(int nx, int ny, int px, int py, int lines) {
    return (nx + 2.0 * lines * px) * (ny + 2.0 * lines * py);
  }

  private static double columnBytes(CommTestSetup setup) {
    return (double) setup.domain().ke() * setup.tracers() * setup.precision().bytes();
  }
}
