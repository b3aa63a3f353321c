package gcl.internal.transport;

import gcl.comm.Messaging;
import gcl.comm.Status;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.mpi.binding.MpiRequest;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * One rank's end of a space of messages. Messages from one rank to another match receives in the
 * order in which they were sent. Segments are of any size and kind, the heap included.
 */
public interface Endpoint extends AutoCloseable {
  /** Stands for any source or any tag. */
  int ANY = MpiRequest.ANY;

  /** The largest tag that every MPI must accept. */
  int MAX_TAG = Messaging.MAX_TAG;

  int rank();

  int size();

  /** Starts a send. The caller leaves {@code data} alone until the transfer is complete. */
  MessageTransfer send(int to, int tag, MemorySegment data);

  /** Starts a receive. A message longer than {@code into} makes the transfer's test throw. */
  MessageTransfer receive(int from, int tag, MemorySegment into);

  /** Returns the first message that such a receive would match, or null if there is none yet. */
  @Nullable Status probe(int from, int tag);

  /** Sets up a send of native memory that is repeated many times. */
  PersistentRequest persistentSend(int to, int tag, MemorySegment data);

  /** Sets up a receive that is repeated many times, of exactly as many bytes as its send. */
  PersistentRequest persistentReceive(int from, int tag, MemorySegment into);

  /** Frees the endpoint, with no wait for other ranks. */
  @Override
  void close();
}
