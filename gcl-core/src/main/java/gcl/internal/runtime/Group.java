package gcl.internal.runtime;

import gcl.comm.Communicator;
import gcl.error.CommunicationException;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.FailureState;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.RankLock;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * The members of a communicator, and the library's own messages between them.
 *
 * <p>Each member receives under one tag on the wire. That is enough, since members make their
 * collective calls in the same order and messages between two ranks keep theirs.
 */
public final class Group {
  private final Local local;
  private final Endpoint wire;
  private final int[] members;
  private final IntUnaryOperator tags;
  private final int rank;
  private final int tag;
  private final CallChecks notes = new CallChecks(this);
  private final FailureState failure;

  /**
   * Differs between groups, and counts the collective calls that this rank has left by throwing.
   */
  private int epoch;

  private int nestedCalls;
  private long collectives;
  private String lastCollective = "";
  private boolean closed;

  Group(Local local, int[] members, IntUnaryOperator tags, int rank, int epoch) {
    this.local = local;
    this.failure = local.self.progress().newFailureState();
    this.epoch = epoch;
    this.wire = local.self.transport().wire();
    this.members = members;
    this.tags = tags;
    this.rank = rank;
    this.tag = tags.applyAsInt(rank);
  }

  /** Returns the group behind an open communicator. */
  public static Group of(Communicator comm) {
    if (comm instanceof GroupCommunicator ours) {
      return ours.openGroup("a method of the library");
    }
    throw new IllegalArgumentException(
        "this communicator is not the library's own; use one that comes from World");
  }

  /** Returns the rank behind a communicator, which may be closed. */
  public static RankContext selfOf(Communicator comm) {
    return comm instanceof GroupCommunicator ours ? ours.local().self : of(comm).self();
  }

  /** Returns what this rank's communicators and exchanges have in common. */
  public RankContext self() {
    return local.self;
  }

  /** Returns this rank's number in the group. */
  public int rank() {
    return rank;
  }

  /** Returns the number of members. */
  public int size() {
    return members.length;
  }

  /** Returns the number that {@code member} has in the world. */
  public int worldRank(int member) {
    return members[member];
  }

  /** Returns a number that no rank of the job has had or will have. */
  public long freshId() {
    return local.freshId();
  }

  /**
   * Sends {@code words[n]} to member {@code peers[n]}, and returns what each sent back, which is as
   * long. Only those peers take part, and each of them names this rank.
   *
   * @param purpose completes "rank 2 waits for rank 3 in ..."
   */
  public long[][] swap(int[] peers, long[][] words, String purpose) {
    return collective(purpose, () -> swapWords(peers, words, purpose));
  }

  /**
   * Each message begins with a {@link CallHeader}'s kind, as it may meet a collective of another
   * rank.
   */
  private long[][] swapWords(int[] peers, long[][] words, String purpose) {
    long kind = CallHeader.epoch(epoch);
    long[][] answers = new long[peers.length][];
    var receives = new MessageTransfer[peers.length];
    for (int n = 0; n < peers.length; n++) {
      answers[n] = new long[1 + words[n].length];
      receives[n] = receive(peers[n], MemorySegment.ofArray(answers[n]));
    }
    for (int n = 0; n < peers.length; n++) {
      long[] message = LongStream.concat(LongStream.of(kind), LongStream.of(words[n])).toArray();
      send(peers[n], MemorySegment.ofArray(message));
    }
    await(purpose);
    for (int n = 0; n < peers.length; n++) {
      long got = receives[n].envelope().bytes() / Long.BYTES;
      if (got != answers[n].length || answers[n][0] != kind) {
        throw new CommunicationException(
            ("rank %d is in %s but rank %d is in another call; check that all ranks make the same"
                    + " calls in the same order")
                .formatted(rank, purpose, peers[n]));
      }
      answers[n] = Arrays.copyOfRange(answers[n], 1, answers[n].length);
    }
    return answers;
  }

  /** Returns the checking mode's messages between the members, if that mode is on. */
  public Optional<CallChecks> notes() {
    return local.noteEndpoint == null ? Optional.empty() : Optional.of(notes);
  }

  Local local() {
    return local;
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
    return new Group(local, worldRanks, theirTags, own, firstEpoch);
  }

  /** Starts a send that the next {@link #await} completes. */
  void send(int member, MemorySegment data) {
    int peer = members[member];
    local.midway = true;
    local.pending.add(wire.send(peer, tag(member), data), local.isUsers(data), peer);
  }

  /** Starts a receive that the next {@link #await} completes. */
  MessageTransfer receive(int member, MemorySegment into) {
    int peer = members[member];
    local.midway = true;
    MessageTransfer transfer = wire.receive(peer, tag, into);
    local.pending.add(transfer, local.isUsers(into), peer);
    return transfer;
  }

  void await(String purpose) {
    local.pending.await(purpose, purpose.equals(lastCollective) ? collectives : 0);
  }

  /** Counts a collective of all members. */
  void count(Operation operation) {
    collectives++;
    lastCollective = operation.method;
    if (local.noteEndpoint != null) {
      notes.count(operation.method);
    }
  }

  /**
   * Runs a collective call under the rank's turn, and sees that no failure in it can pair a later
   * call of this rank with an earlier one of another.
   *
   * <p>A call that is cut short in the middle of its messages makes the group fail for good. Any
   * other exception, such as one over an argument, advances the {@link #epoch}, which the next
   * collective compares. If all ranks have thrown alike they go on, and otherwise the group fails.
   */
  <T> T collective(String call, Supplier<T> body) {
    try (RankLock _ = enter(call)) {
      if (local.midway) {
        throw new IllegalStateException(
            "rank %d: a codec or an operator has called %s inside another collective; leave that out"
                .formatted(rank, call));
      }
      nestedCalls++;
      try {
        return body.get();
      } catch (Throwable t) {
        if (local.midway) {
          failure.record(t);
          local.cancelPending(t);
        } else if (t instanceof Error || t instanceof CommunicationException) {
          failure.record(t);
        } else if (nestedCalls == 1) {
          epoch++;
        }
        throw t;
      } finally {
        nestedCalls--;
        local.midway = false;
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

  /** Returns an exception that all ranks are about to throw, with no message left on its way. */
  RuntimeException agreed(RuntimeException onAllRanks) {
    local.midway = false;
    return onAllRanks;
  }

  int epoch() {
    return epoch;
  }

  FailureState failure() {
    return failure;
  }

  /** Takes the rank's turn, or throws if the communicator is closed or has failed. */
  RankLock enter(String call) {
    RankLock lock = local.self.enter();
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
    local.requireJob(call);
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
    if (closed || local.hasLeft()) {
      return false;
    }
    closed = true;
    if (!failure.hasFailed()) { // or messages may still come under that tag
      local.self.tags().release(tag);
    }
    return true;
  }
}
