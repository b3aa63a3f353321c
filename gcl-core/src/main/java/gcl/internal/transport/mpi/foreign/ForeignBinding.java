package gcl.internal.transport.mpi.foreign;

import gcl.internal.os.Libc;
import gcl.internal.transport.mpi.binding.MpiBinding;
import gcl.internal.transport.mpi.binding.MpiComm;
import gcl.internal.transport.mpi.binding.MpiException;
import gcl.internal.transport.mpi.binding.MpiRequest;
import gcl.internal.transport.mpi.binding.Signals;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The system's MPI library, called through the foreign-function API. */
public final class ForeignBinding implements MpiBinding {
  /** The name of the transport on this binding. */
  public static final String NAME = "mpi";

  private final Library library;
  private final Abi.Handles handles;

  private ForeignBinding(SharedObject object) {
    this.library = new Library(object);
    this.handles = library.abi().handles();
  }

  /**
   * Takes the library that this process has loaded, as it can hold only one. Failing that it loads
   * {@code named}, or if that is empty, the launcher's.
   */
  public static ForeignBinding load(Optional<String> named) {
    if (!Libc.AVAILABLE) {
      throw new IllegalArgumentException("MPI needs 64-bit Linux; here, set GCL_TRANSPORT=threads");
    }
    Signals.protect();
    // Or MVAPICH2 pins the process to one core, and so grants only MPI_THREAD_SINGLE.
    Libc.setVariable("MV2_ENABLE_AFFINITY", "0", /* replaces= */ false);
    List<String> candidates =
        LibrarySearch.loaded()
            .or(() -> named)
            .map(List::of)
            .orElseGet(() -> LibrarySearch.ofThisProcess().candidates());
    List<String> reasons = new ArrayList<>();
    for (String file : candidates) {
      try {
        return new ForeignBinding(SharedObject.open(file));
      } catch (IOException e) {
        reasons.add(String.valueOf(e.getMessage()));
      }
    }
    throw new IllegalArgumentException(
        "cannot load an MPI library; install Open MPI or MPICH, load your site's module, or set"
            + " GCL_MPI_LIBRARY to the path of its libmpi.so. dlopen said:\n  "
            + String.join("\n  ", reasons));
  }

  /**
   * Loads a library as {@link #load} does, and returns its version and file. MPI is not started.
   */
  public static String describe(Optional<String> named) {
    Library library = load(named).library;
    return "%s (%s)".formatted(library.version(), LibrarySearch.loaded().orElse(library.file()));
  }

  /** Returns whether this process holds an MPI library, without loading one. */
  public static boolean isLoaded() {
    return LibrarySearch.loaded().isPresent();
  }

  /** Returns the intracommunicator that Fortran knows as {@code handle}. */
  public MpiComm fromFortran(int handle) {
    // MPI reports a bad handle to the error handler of one of these two, which is fatal by default.
    long worldHandler = swapErrorHandler(handles.commWorld(), handles.errorsReturn());
    long selfHandler = swapErrorHandler(handles.commSelf(), handles.errorsReturn());
    try {
      long comm = translate(handle);
      if (comm == 0 || comm == handles.commNull() || !isIntracommunicator(comm)) {
        throw new IllegalArgumentException(
            ("%d is not the Fortran handle of an intracommunicator in %s; pass what MPI_Comm_c2f"
                    + " returns, on the communicator's members alone")
                .formatted(handle, library.file()));
      }
      return new ForeignComm(library, comm);
    } finally {
      restoreErrorHandler(handles.commWorld(), worldHandler);
      restoreErrorHandler(handles.commSelf(), selfHandler);
    }
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public boolean started() {
    return library.callForInt("MPI_Initialized") != 0;
  }

  @Override
  public boolean finalised() {
    return library.callForInt("MPI_Finalized") != 0;
  }

  @Override
  public void start() {
    library.callForInt("MPI_Init_thread", 0, 0, library.abi().serialized());
    Library.own();
    library.call("MPI_Comm_set_errhandler", handles.commWorld(), handles.errorsReturn());
    library.call("MPI_Comm_set_errhandler", handles.commSelf(), handles.errorsReturn());
  }

  @Override
  public void finalise() {
    library.call("MPI_Finalize");
  }

  @Override
  public void abort(int status) {
    library.call("MPI_Abort", handles.commWorld(), status);
  }

  @Override
  public boolean allowsAnyThread() {
    return library.callForInt("MPI_Query_thread") >= library.abi().serialized();
  }

  @Override
  public boolean isMainThread() {
    return library.callForInt("MPI_Is_thread_main") != 0;
  }

  @Override
  public MpiComm world() {
    return new ForeignComm(library, handles.commWorld());
  }

  @Override
  public MpiRequest newRequest() {
    return new ForeignRequest(library);
  }

  @Override
  public String toString() {
    return library.file();
  }

  private long translate(int fortran) {
    if (library.abi().equals(Abi.MPICH)) {
      return fortran;
    }
    String function = library.abi().equals(Abi.STANDARD) ? "MPI_Comm_fromint" : "MPI_Comm_f2c";
    return library.function(function).call(fortran);
  }

  private boolean isIntracommunicator(long comm) {
    try {
      return library.callForInt("MPI_Comm_test_inter", comm) == 0;
    } catch (MpiException _) {
      return false;
    }
  }

  private long swapErrorHandler(long comm, long handler) {
    long old = library.callForHandle("MPI_Comm_get_errhandler", comm);
    library.call("MPI_Comm_set_errhandler", comm, handler);
    return old;
  }

  private void restoreErrorHandler(long comm, long handler) {
    library.call("MPI_Comm_set_errhandler", comm, handler);
    library.callOnHandle("MPI_Errhandler_free", handler);
  }
}
