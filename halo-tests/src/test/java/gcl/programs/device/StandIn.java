package gcl.programs.device;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.comm.Communicator;
import gcl.grid.Device;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;

/** Asks the CUDA stand-in what the ranks of one job have done to it. */
final class StandIn {
  private static final AtomicLong owners = new AtomicLong();

  private final long owner = owners.incrementAndGet();
  private final Queue<Thread> ranks = new ConcurrentLinkedQueue<>();

  StandIn() {
    Backend.assumeNoGpu();
    Backend.CUDA.require();
  }

  /** Returns how long the kernel that this thread launched last may wait. */
  static Duration timeout() {
    return Duration.ofNanos((long) call("standInTimeout", FunctionDescriptor.of(JAVA_LONG)));
  }

  /**
   * Returns how often this thread has called the driver. Only {@code cuStreamQuery} is left out.
   */
  static long calls() {
    return (long) call("standInCalls", FunctionDescriptor.of(JAVA_LONG));
  }

  /** Returns how many kernels this thread has launched, in graphs too. */
  static long kernelLaunches() {
    return (long) call("standInKernelLaunches", FunctionDescriptor.of(JAVA_LONG));
  }

  /** Returns how many bytes this thread has copied from a device. */
  static long bytesToHost() {
    return (long) call("standInBytesToHost", FunctionDescriptor.of(JAVA_LONG));
  }

  /** Returns how many graphs this thread has launched. */
  static long graphLaunches() {
    return (long) call("standInGraphLaunches", FunctionDescriptor.of(JAVA_LONG));
  }

  /** Runs a job of threads as if one of the stand-in's variables were 0. */
  static void without(String variable, Runnable job) {
    Backend.CUDA.require();
    var signature = FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT);
    call("standInSet", signature, Arena.ofAuto().allocateFrom(variable), 0);
    try {
      job.run();
    } finally {
      call("standInSet", signature, Arena.ofAuto().allocateFrom(""), 0);
    }
  }

  /** Has all ranks of a job of threads do something while no device memory can be had. */
  static void withNoFreeMemory(Communicator comm, Runnable work) {
    comm.barrier();
    if (comm.rank() == 0) {
      without("STAND_IN_FREE_MEMORY", () -> betweenBarriers(comm, work));
    } else {
      betweenBarriers(comm, work);
    }
  }

  private static void betweenBarriers(Communicator comm, Runnable work) {
    comm.barrier();
    work.run();
    comm.barrier();
  }

  /** Opens a device, and counts all that this rank allocates or pins. */
  Device open(Communicator comm) {
    ranks.add(Thread.currentThread());
    call("standInAllocateFor", FunctionDescriptor.ofVoid(JAVA_LONG), owner);
    Device device = Device.open(comm, "cuda");
    assertThat(regions()).isPositive();
    return device;
  }

  /** A failed job may return before its last rank, which is the one that frees what is left. */
  void assertNothingIsLeft() throws InterruptedException {
    for (Thread rank : ranks) {
      rank.join();
    }
    assertThat(regions()).isZero();
  }

  private long regions() {
    return (long) call("standInRegionsOf", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), owner);
  }

  @SuppressWarnings("restricted")
  private static Object call(String name, FunctionDescriptor signature, Object... arguments) {
    if (Boolean.getBoolean("tests.gpu")) { // the MPI ranks of a test cannot load Backend
      Backend.assumeNoGpu();
    }
    SymbolLookup library = SymbolLookup.libraryLookup("libcuda.so.1", Arena.global());
    try {
      return Linker.nativeLinker()
          .downcallHandle(library.findOrThrow(name), signature)
          .invokeWithArguments(arguments);
    } catch (Throwable t) {
      throw new AssertionError(t);
    }
  }
}
