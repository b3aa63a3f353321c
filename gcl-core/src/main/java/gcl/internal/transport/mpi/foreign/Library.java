package gcl.internal.transport.mpi.foreign;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import gcl.internal.transport.mpi.binding.MpiException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A loaded MPI library: its ABI, its functions by name, and the meaning of their error codes. */
final class Library {
  /** A process has one MPI, however many objects stand for it. */
  private static volatile boolean ours;

  /** The largest {@code MPI_MAX_LIBRARY_VERSION_STRING}, which is MPICH's. */
  private static final int VERSION_BYTES = 8192;

  private final SharedObject object;
  private final Map<String, CFunction> functions = new ConcurrentHashMap<>();
  private final Abi abi;

  Library(SharedObject object) {
    this.object = object;
    this.abi = recognise();
  }

  Abi abi() {
    return abi;
  }

  /** Notes that we have started MPI. */
  static void own() {
    ours = true;
  }

  /** Returns whether we started MPI. A host's may wait for locks, or call the host's Java code. */
  static boolean isOurs() {
    return ours;
  }

  String file() {
    return object.file();
  }

  /** Returns the start of what the library says of itself, which it may before MPI starts. */
  String version() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(VERSION_BYTES + 1);
      callForInt("MPI_Get_library_version", text.address());
      return text.getString(0).split("[,\n]", 2)[0].replaceAll("\\s+", " ");
    }
  }

  boolean has(String symbol) {
    return object.has(symbol);
  }

  CFunction function(String name) {
    return functions.computeIfAbsent(
        name, _ -> new CFunction(name, MemorySegment.ofAddress(address(name))));
  }

  /** Calls a function that returns nothing but its error code. */
  void call(String name, long... arguments) {
    CFunction function = function(name);
    check(function, function.call(arguments));
  }

  /** Calls a function with one more argument, through which it returns an int. */
  int callForInt(String name, long... arguments) {
    return (int) callForResult(name, Integer.BYTES, arguments);
  }

  /** Calls a function with one more argument, through which it returns a handle. */
  long callForHandle(String name, long... arguments) {
    return callForResult(name, abi.handleBytes(), arguments);
  }

  /** Calls a function that takes the address of a handle, as those that free one do. */
  void callOnHandle(String name, long handle) {
    try (Arena arena = Arena.ofConfined()) {
      call(name, handles(arena, handle).address());
    }
  }

  /** Returns a C array of handles. */
  MemorySegment handles(Arena arena, long... handles) {
    return abi.handleBytes() == Long.BYTES
        ? arena.allocateFrom(JAVA_LONG, handles)
        : arena.allocateFrom(JAVA_INT, Arrays.stream(handles).mapToInt(h -> (int) h).toArray());
  }

  /** Throws unless {@code result}, which {@code function} returned, is {@code MPI_SUCCESS}. */
  void check(CFunction function, long result) {
    if ((int) result != 0) {
      throw failure(function.name(), (int) result);
    }
  }

  static long read(MemorySegment cell, int bytes) {
    return bytes == Long.BYTES ? cell.get(JAVA_LONG, 0) : cell.get(JAVA_INT, 0);
  }

  private long callForResult(String name, int bytes, long[] arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      long[] all = Arrays.copyOf(arguments, arguments.length + 1);
      all[arguments.length] = result.address();
      call(name, all);
      return read(result, bytes);
    }
  }

  private MpiException failure(String name, int code) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(Abi.ERROR_BYTES + 1);
      MemorySegment number = arena.allocate(JAVA_INT);
      function("MPI_Error_string").call(code, text.address(), number.address());
      function("MPI_Error_class").call(code, number.address());
      String explanation = text.getString(0);
      return new MpiException(
          name,
          explanation.isEmpty() ? "error code " + code : explanation,
          number.get(JAVA_INT, 0) == abi.truncated());
    }
  }

  private Abi recognise() {
    if (!has("MPI_Init_thread")) {
      throw unusable("is not an MPI library");
    } else if (!has("MPI_Comm_idup")) {
      throw unusable("is older than MPI 3");
    } else if (standardAbiVersion() == 1) {
      return Abi.STANDARD;
    } else if (has("ompi_mpi_comm_world")) {
      return Abi.openMpi(this::address);
    } else if (has("MPIR_Dup_fn")) { // what MPICH's header means by MPI_DUP_FN
      return Abi.MPICH;
    }
    throw unusable("speaks neither Open MPI's ABI, nor MPICH's, nor version 1 of the standard one");
  }

  /** An MPI 5 library with an ABI of its own has the function too, and answers -1. */
  private int standardAbiVersion() {
    if (!has("MPI_Abi_get_version")) {
      return -1;
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment major = arena.allocate(JAVA_INT);
      function("MPI_Abi_get_version").call(major.address(), arena.allocate(JAVA_INT).address());
      return major.get(JAVA_INT, 0);
    }
  }

  long address(String symbol) {
    long address = object.find(symbol);
    if (address == 0) {
      throw unusable("lacks " + symbol);
    }
    return address;
  }

  private IllegalArgumentException unusable(String reason) {
    return new IllegalArgumentException(
        "%s %s; set GCL_MPI_LIBRARY to the path of your MPI's libmpi.so".formatted(file(), reason));
  }
}
