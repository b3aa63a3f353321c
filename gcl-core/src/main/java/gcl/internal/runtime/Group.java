package gcl.internal.runtime;

import gcl.error.CommunicationException;
import gcl.internal.spi.RankLock;
import gcl.internal.topology.ReductionTree;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.FailureState;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;

/**
 * The members of a communicator, and the library's own messages between them.
 *
 * <p>Each member receives under one tag on the wire. That is enough, since members make their
 * collective calls in the same order and messages between two ranks keep theirs.
 */
final class Group {
  private final RankContext context;
  private final Endpoint wire;
  private final int[] members;
  private final IntUnaryOperator tags;
  private final int rank;
  private final int tag;
  private final ReductionTree.Node node;
  private final CallChecks callChecks = new CallChecks(this);
  private final FailureState failure;

  /**
   * Differs between groups, and counts the collective calls that this rank has left by throwing.
   */
  private int epoch;

  private int nestedCalls;
  private long collectives;
  private String lastCollective = "";
  private boolean closed;

  Group(RankContext context, int[] members, IntUnaryOperator tags, int rank, int epoch) {
    this.context = context;
    this.failure = context.progress().newFailureState();
    this.epoch = epoch;
    this.wire = context.transport().wire();
    this.members = members;
    this.tags = tags;
    this.rank = rank;
    this.tag = tags.applyAsInt(rank);
    Transport transport = context.transport();
    this.node = ReductionTree.onHosts(members.length, n -> transport.hostOf(members[n])).node(rank);
  }

  RankContext context() {
    return context;
  }

  RecursiveDoubling rounds() {
    return context.rounds;
  }

  int rank() {
    return rank;
  }

  int size() {
    return members.length;
  }

  /** Returns whom this rank talks to in a reduction. */
  ReductionTree.Node node() {
    return node;
  }

  boolean isOnHost(int member) {
    Transport transport = context.transport();
    return transport.hostOf(members[member]) == transport.hostOf(members[rank]);
  }

  /** Returns the number that {@code member} has in the world. */
  int worldRank(int member) {
    return members[member];
  }

  /** Returns the checking mode's messages between the members, if that mode is on. */
  Optional<CallChecks> callChecks() {
    return context.checkEndpoint == null ? Optional.empty() : Optional.of(callChecks);
  }

  /** Returns the members' world ranks, not to be changed. */
  int[] members() {
    return members;
  }

  int tag(int member) {
    return tags.applyAsInt(member);
  }

  /** Returns the group of the {@code chosen} members, among whom is this rank, in that order. */
  Group part(int[] chosen, IntUnaryOperator theirTags, int firstEpoch) {
    int own = 0;
    while (chosen[own] != rank) {
      own++;
    }
    int[] worldRanks = Arrays.stream(chosen).map(this::worldRank).toArray();
    return new Group(context, worldRanks, theirTags, own, firstEpoch);
  }

  /** Starts a send that the next {@link #await} completes. */
  void send(int member, MemorySegment data) {
    int peer = members[member];
    context.midway = true;
    context.pending.addSend(wire.send(peer, tag(member), data), context.isUsers(data), peer);
  }

  /** Starts a receive that the next {@link #await} completes. */
  MessageTransfer receive(int member, MemorySegment into) {
    int peer = members[member];
    context.midway = true;
    MessageTransfer transfer = wire.receive(peer, tag, into);
    context.pending.addReceive(transfer, context.isUsers(into), peer);
    return transfer;
  }

  void await(String purpose) {
    context.pending.await(purpose, purpose.equals(lastCollective) ? collectives : 0);
  }

  /** Counts a collective of all members. */
  void count(Operation operation) {
    collectives++;
    lastCollective = operation.method;
    if (context.checkEndpoint != null) {
      callChecks.count(operation.method);
    }
  }

  /**
   * Runs a collective call under the rank's lock, and sees that no failure in it can pair a later
   * call of this rank with an earlier one of another.
   *
   * <p>A call that is cut short in the middle of its messages makes the group fail for good. Any
   * other exception, such as one over an argument, advances the {@link #epoch}, which the next
   * collective compares. If all ranks have thrown alike they go on, and otherwise the group fails.
   */
  <T> T collective(String call, Supplier<T> body) {
    try (RankLock _ = enter(call)) {
      if (context.midway) {
        throw new IllegalStateException(
            "rank %d: a codec or an operator has called %s inside another collective; leave that out"
                .formatted(rank, call));
      }
      nestedCalls++;
      try {
        return body.get();
      } catch (Throwable t) {
        if (context.midway) {
          failure.record(t);
          context.cancelPending(t);
        } else if (t instanceof Error || t instanceof CommunicationException) {
          failure.record(t);
        } else if (nestedCalls == 1) {
          epoch++;
        }
        throw t;
      } finally {
        nestedCalls--;
        context.midway = false;
      }
    }
  }

  /** Is like {@link #collective}, with no result. */
  void runCollective(String call, Runnable body) {
    collective(
        call,
        () -> {
          body.run();
          return true;
        });
  }

  /** Notes that no message of the collective is left on its way, so all ranks may throw alike. */
  void endMessages() {
    context.midway = false;
  }

  int epoch() {
    return epoch;
  }

  FailureState failure() {
    return failure;
  }

  /** Takes the rank's lock, or throws if the communicator is closed or has failed. */
  RankLock enter(String call) {
    RankLock lock = context.enter();
    try {
      requireOpen(call);
      failure.requireNone("the communicator");
    } catch (IllegalStateException e) {
      lock.close();
      throw e;
    }
    return lock;
  }

  void requireOpen(String call) {
    context.requireJob(call);
    if (closed) {
      throw new IllegalStateException(
          "rank %d: %s was called on a closed communicator; close it later".formatted(rank, call));
    }
  }

  void requireMember(String call, String role, int member) {
    if (member < 0 || member >= size()) {
      throw badInput(
          call, "names %s %d; use a rank from 0 to %d".formatted(role, member, size() - 1));
    }
  }

  /** Checks a root, and returns its bits in a {@link CallHeader}. */
  long root(Operation operation, int root) {
    requireMember(operation.method, "root", root);
    return CallHeader.root(root);
  }

  IllegalArgumentException badInput(String call, String complaint) {
    return new IllegalArgumentException("rank " + rank + ": " + call + " " + complaint);
  }

  /** Gives back this rank's tag, and returns whether the group was open. */
  boolean close() {
    if (closed || context.hasLeft()) {
      return false;
    }
    closed = true;
    if (!failure.hasFailed()) { // or messages may still come under that tag
      context.tags().release(tag);
    }
    return true;
  }
}
