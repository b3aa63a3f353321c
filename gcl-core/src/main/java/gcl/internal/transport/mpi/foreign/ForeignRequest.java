package gcl.internal.transport.mpi.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.RequestKind;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.Arrays;

/** A C {@code MPI_Request}, with room beside it for all that MPI returns about it. */
@SuppressWarnings("ReachabilityFenceUsage") // what comes before each fence cannot throw
final class ForeignRequest implements MpiRequest {
  private static final int HANDLE = 0;
  private static final int FLAG = 8;
  private static final int COUNT = 16;
  private static final int STATUS = 24;

  /** A brief call holds up the collector, so only a short message's calls are made that way. */
  private static final long BRIEF_BYTES = 4096;

  /** Reads through a constant segment stay fast whatever segments other code has used. */
  @SuppressWarnings("restricted")
  private static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

  private final MemorySegment cells = Arena.ofAuto().allocate(STATUS + Abi.STATUS_BYTES, 8);
  private final long base = cells.address();
  private final Library library;
  private final Abi abi;
  private final long byteType;
  private final CFunction[] posts;
  private final CFunction start;
  private final CFunction test;
  private final CFunction probe;
  private final CFunction count;
  private boolean brief;

  /** The last status that MPI has counted, without its source and tag. */
  private final int[] counted = new int[Abi.STATUS_BYTES / Integer.BYTES];

  private long countedBytes = -1;

  ForeignRequest(Library library) {
    this.library = library;
    this.abi = library.abi();
    this.byteType = abi.handles().byteType();
    this.posts =
        Arrays.stream(RequestKind.values())
            .map(operation -> library.function(operation.function()))
            .toArray(CFunction[]::new);
    this.start = library.function("MPI_Start");
    this.test = library.function("MPI_Test");
    this.probe = library.function("MPI_Iprobe");
    this.count = library.function("MPI_Get_elements_x");
  }

  /** Returns where another class's call is to put its request, which may be a long one. */
  long handleAddress() {
    brief = false;
    return base + HANDLE;
  }

  @Override
  @SuppressWarnings("EnumOrdinal")
  public void post(
      RequestKind operation, MpiComm comm, int peer, int tag, long address, long bytes) {
    CFunction function = posts[operation.ordinal()];
    brief = bytes <= BRIEF_BYTES && Library.isOurs();
    boolean large = bytes > Integer.MAX_VALUE;
    long type = large ? largeType(bytes) : byteType;
    long result =
        function.callFast(
            brief, address, large ? 1 : bytes, type, rank(peer), tag(tag), of(comm), base + HANDLE);
    if (large) {
      library.callOnHandle("MPI_Type_free", type); // the request keeps its own reference
    }
    check(function, result);
  }

  @Override
  public boolean probe(MpiComm comm, int source, int tag) {
    check(
        probe,
        probe.callFast(false, rank(source), tag(tag), of(comm), base + FLAG, base + STATUS, 0, 0));
    return intAt(FLAG) != 0;
  }

  @Override
  public void start() {
    check(start, start.callFast(brief, base + HANDLE, 0, 0, 0, 0, 0, 0));
  }

  @Override
  public boolean test() {
    check(test, test.callFast(brief, base + HANDLE, base + FLAG, base + STATUS, 0, 0, 0, 0));
    return intAt(FLAG) != 0;
  }

  @Override
  public void cancel() {
    CFunction cancel = library.function("MPI_Cancel");
    check(cancel, cancel.call(base + HANDLE));
  }

  @Override
  public void free() {
    CFunction free = library.function("MPI_Request_free");
    check(free, free.call(base + HANDLE));
  }

  @Override
  public int source() {
    return intAt(STATUS + abi.sourceOffset());
  }

  @Override
  public int tag() {
    return intAt(STATUS + abi.tagOffset());
  }

  /** A status holds its count, so MPI is asked only about one that differs from the last. */
  @Override
  public long bytes() {
    boolean isKnown = countedBytes >= 0;
    for (int n = 0; n < counted.length; n++) {
      int offset = n * Integer.BYTES;
      int word =
          offset == abi.sourceOffset() || offset == abi.tagOffset() ? 0 : intAt(STATUS + offset);
      isKnown &= word == counted[n];
      counted[n] = word;
    }
    if (!isKnown) {
      countedBytes = -1;
      check(count, count.callFast(true, base + STATUS, byteType, base + COUNT, 0, 0, 0, 0));
      countedBytes = MEMORY.get(JAVA_LONG, base + COUNT);
      Reference.reachabilityFence(cells);
    }
    return countedBytes;
  }

  private int intAt(int offset) {
    int value = MEMORY.get(JAVA_INT, base + offset);
    Reference.reachabilityFence(cells);
    return value;
  }

  private void check(CFunction function, long result) {
    Reference.reachabilityFence(cells);
    library.check(function, result);
  }

  private int rank(int rank) {
    return rank == MpiRequest.ANY ? abi.anySource() : rank;
  }

  private int tag(int tag) {
    return tag == MpiRequest.ANY ? abi.anyTag() : tag;
  }

  private static long of(MpiComm comm) {
    return ((ForeignComm) comm).handle();
  }

  /** Returns the type that {@link RequestKind#BLOCK_BYTES} describes. */
  private long largeType(long bytes) {
    int odd = (int) (bytes % RequestKind.BLOCK_BYTES);
    int blocks = Math.toIntExact(bytes / RequestKind.BLOCK_BYTES);
    long block = library.callForHandle("MPI_Type_contiguous", RequestKind.BLOCK_BYTES, byteType);
    try (Arena arena = Arena.ofConfined()) {
      long type =
          library.callForHandle(
              "MPI_Type_create_struct",
              2,
              arena.allocateFrom(JAVA_INT, odd, blocks).address(),
              arena.allocateFrom(JAVA_LONG, 0, odd).address(),
              library.handles(arena, byteType, block).address());
      library.callOnHandle("MPI_Type_commit", type);
      return type;
    } finally {
      library.callOnHandle("MPI_Type_free", block);
    }
  }
}
