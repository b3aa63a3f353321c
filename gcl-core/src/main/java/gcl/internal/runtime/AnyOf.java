package gcl.internal.runtime;

import gcl.comm.Request;
import gcl.internal.transport.Awaited;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** A wait for whichever of several requests completes first. */
final class AnyOf implements Awaited {
  private final MessageRequest[] requests;
  private final int[] open;

  private AnyOf(MessageRequest[] requests) {
    this.requests = requests;
    open = IntStream.range(0, requests.length).filter(n -> !requests[n].wasAwaited()).toArray();
  }

  /** Returns the indices of up to {@code most} complete requests that no wait has returned yet. */
  static int[] await(Group group, List<Request> requests, int most) {
    var any =
        new AnyOf(
            requests.stream().map(request -> own(group, request)).toArray(MessageRequest[]::new));
    if (any.open.length > 0) {
      group.self().progress().await(any);
    }
    int[] complete =
        Arrays.stream(any.open).filter(n -> any.requests[n].poll()).limit(most).toArray();
    for (int n : complete) {
      any.requests[n].await();
    }
    return complete;
  }

  private static MessageRequest own(Group group, Request request) {
    if (request instanceof MessageRequest started && started.belongsTo(group.local())) {
      return started;
    }
    throw group.badInput("a wait", "got a request that this rank did not start; pass its own");
  }

  @Override
  public boolean poll() {
    for (int n : open) {
      if (requests[n].poll()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String describe() {
    String first = requests[open[0]].describe();
    return open.length == 1 ? first : "any of " + open.length + " requests, such as " + first;
  }
}
