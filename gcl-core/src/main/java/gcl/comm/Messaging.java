package gcl.comm;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * The messages of a {@link Communicator} from one rank to another, or to itself.
 *
 * <p>Messages from one rank match receives in the order in which they were sent. As under MPI, a
 * send may wait for its receive, and on every transport a long one does. So two ranks that send to
 * each other use {@link #sendReceive} or start their receives first.
 */
public interface Messaging {
  /** In a receive or a probe, matches a message from any rank. */
  int ANY_SOURCE = -1;

  /** In a receive or a probe, matches a message with any tag. */
  int ANY_TAG = -1;

  /** The largest tag, which every MPI accepts. The least is 0. */
  int MAX_TAG = 32_767;

  /** The least tag that {@link #freshTag} returns. Tags of a program's own choice stay below. */
  int FIRST_FRESH_TAG = 16_384;

  /**
   * Returns the next of the tags from {@link #FIRST_FRESH_TAG} up, starting over after the largest.
   * It sends nothing: ranks get the same tag by calling it equally often.
   */
  int freshTag();

  /** Sends, and returns when {@code data} may be written again. */
  void send(int to, int tag, Span data);

  /** Sends a value of any size. */
  <T> void send(int to, int tag, T value, Codec<T> codec);

  /**
   * Receives a message, which may be shorter than {@code into}.
   *
   * @throws gcl.error.CommunicationException if it is longer
   */
  Status receive(int from, int tag, Span into);

  /** Receives a value of any size. */
  <T> Message<T> receive(int from, int tag, Codec<T> codec);

  /** Sends and receives at once, and describes the message received. The spans must not overlap. */
  Status sendReceive(int to, Span data, int from, Span into, int tag);

  /** Starts a send. {@code data} may be read, but not written, until the request is complete. */
  Request startSend(int to, int tag, Span data);

  /** Starts the send of a value, which may be changed as soon as this returns. */
  <T> Request startSend(int to, int tag, T value, Codec<T> codec);

  /** Starts a receive. {@code into} is off limits until the request is complete. */
  Request startReceive(int from, int tag, Span into);

  /** Waits for a message that such a receive would take, and leaves it to be received. */
  Status probe(int from, int tag);

  /** Like {@link #probe}, but does not wait: it is empty if no such message has come yet. */
  Optional<Status> tryProbe(int from, int tag);

  /** Waits for all of this rank's {@code requests}, which may be of any of its communicators. */
  default List<Status> awaitAll(List<Request> requests) {
    return requests.stream().map(Request::await).toList();
  }

  /**
   * Waits until one of the requests is complete, and returns its index. It skips requests that an
   * earlier wait has returned, and the result is empty if none is left.
   */
  OptionalInt awaitAny(List<Request> requests);

  /** Waits likewise, but returns the indices of all such requests that are then complete. */
  int[] awaitSome(List<Request> requests);
}
