package gcl.internal.transport.mpi.binding;

import gcl.memory.ScalarType;

/**
 * An MPI window with offsets in bytes, inside one {@code MPI_Win_lock_all} for all its life.
 * Requests are those of the same binding, and the caller keeps the memory at each address alive.
 */
public interface MpiWindow {
  /** What a transfer does. */
  enum Verb {
    PUT,
    GET,
    ACCUMULATE
  }

  /** What an atomic operation does to the int or long that it fetches. */
  enum Atomic {
    ADD,
    SWAP,
    COMPARE_AND_SWAP
  }

  /** Where an atomic operation's value, expected value and result lie, from its address on. */
  int VALUE = 0;

  int EXPECTED = 8;
  int RESULT = 16;

  /** Starts {@code MPI_Rput}, {@code MPI_Rget}, or {@code MPI_Raccumulate} with a sum. */
  void start(MpiRequest request, Verb verb, ScalarType type, long address, int rank, Pieces pieces);

  /** Starts {@code MPI_Rget_accumulate} of one element, to add or to swap. */
  void startFetch(
      MpiRequest request, Atomic atomic, ScalarType type, long address, int rank, long offset);

  /** Calls {@code MPI_Compare_and_swap}, which has no request, so only a flush completes it. */
  void compareAndSwap(ScalarType type, long address, int rank, long offset);

  /** Calls {@code MPI_Win_flush}, which blocks. */
  void flush(int rank);

  void sync();

  /** Calls {@code MPI_Win_unlock_all}, which blocks until this rank's operations are complete. */
  void unlock();

  /** Calls {@code MPI_Win_free}, which blocks until all ranks have called it. */
  void free();
}
