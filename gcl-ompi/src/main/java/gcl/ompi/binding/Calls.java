package gcl.ompi.binding;

import gcl.internal.transport.mpi.binding.MpiException;
import mpi.MPI;
import mpi.MPIException;

/** Turns the bindings' checked exception into one that names the call. */
final class Calls {
  interface Query<T> {
    T get() throws MPIException;
  }

  interface Action {
    void run() throws MPIException;
  }

  private Calls() {}

  static <T> T get(String function, Query<T> query) {
    try {
      return query.get();
    } catch (MPIException e) {
      throw failure(function, e);
    }
  }

  static void run(String function, Action action) {
    try {
      action.run();
    } catch (MPIException e) {
      throw failure(function, e);
    }
  }

  static MpiException failure(String function, MPIException cause) {
    return new MpiException(
        function, String.valueOf(cause.getMessage()), cause.getErrorClass() == MPI.ERR_TRUNCATE);
  }
}
