package gcl.internal.runtime;

import gcl.comm.Communicator;
import gcl.internal.os.Affinity;
import gcl.internal.transport.RankLock;
import java.util.Optional;
import java.util.OptionalInt;

/** The one communicator: who its members are, and how it is made, divided and closed. */
public final class GroupCommunicator
    implements Communicator, ReducingCalls, DistributingCalls, MessagingCalls {
  private final Group group;
  private final Reducer reducer;
  private final SpanCollectives spans;
  private final ValueCollectives encoded;
  private final PointToPoint messages;
  private final boolean lasting;

  private GroupCommunicator(Group group, long id, boolean lasting) {
    this.group = group;
    this.lasting = lasting;
    reducer = new Reducer(group);
    spans = new SpanCollectives(group);
    encoded = new ValueCollectives(group);
    messages = new PointToPoint(group, group.self().transport().open(group.members(), id));
  }

  /** Returns a communicator that a program has passed in, which may be closed. */
  public static GroupCommunicator of(Communicator comm) {
    if (comm instanceof GroupCommunicator ours) {
      return ours;
    }
    throw new IllegalArgumentException(
        "this communicator is not the library's own; use one that comes from World");
  }

  static GroupCommunicator closable(Group group, long id) {
    var comm = new GroupCommunicator(group, id, false);
    group.self().leakTracker().opened(comm, "a communicator");
    return comm;
  }

  static GroupCommunicator lasting(Group group, long id) {
    return new GroupCommunicator(group, id, true);
  }

  @Override
  public Group group() {
    return group;
  }

  @Override
  public Reducer reducer() {
    return reducer;
  }

  @Override
  public SpanCollectives spans() {
    return spans;
  }

  @Override
  public ValueCollectives encoded() {
    return encoded;
  }

  @Override
  public PointToPoint messages() {
    return messages;
  }

  @Override
  public int rank() {
    return group.rank();
  }

  @Override
  public int size() {
    return group.size();
  }

  @Override
  public int[] worldRanks() {
    return group.members().clone();
  }

  @Override
  public String transport() {
    return group.self().transport().name();
  }

  @Override
  public String host() {
    return group.self().transport().host();
  }

  @Override
  public Communicator duplicate() {
    return group.collective("duplicate", () -> Subgroups.duplicate(group, Operation.DUPLICATE));
  }

  @Override
  public Optional<Communicator> split(OptionalInt colour, int key) {
    return group.collective(
        "split", () -> Subgroups.split(group, Operation.SPLIT, colour, key).map(part -> part));
  }

  @Override
  public Communicator intersection(Communicator other) {
    try (RankLock _ = group.enter("intersection")) {
      return Subgroups.intersection(group, sibling(other));
    }
  }

  @Override
  public Communicator self() {
    try (RankLock _ = group.enter("self")) {
      return group.local().selfCommunicator(group);
    }
  }

  @Override
  public Likeness compare(Communicator other) {
    return Subgroups.compare(openGroup("compare"), sibling(other));
  }

  @Override
  public boolean isSubsetOf(Communicator other) {
    return Subgroups.isSubset(openGroup("isSubsetOf"), sibling(other));
  }

  @Override
  public double time() {
    return Clock.seconds();
  }

  @Override
  public double timeResolution() {
    return Clock.resolution();
  }

  @Override
  public int[] affinity() {
    return Affinity.get();
  }

  @Override
  public void setAffinity(int... cpus) {
    Affinity.set(cpus);
  }

  @Override
  public void spreadOverCores() {
    Spreading.spread(this);
  }

  @Override
  public void close() {
    try (RankLock _ = group.self().enter()) {
      if (!lasting && group.close()) {
        group.self().leakTracker().closed(this);
        messages.close();
      }
    }
  }

  /** Returns what this rank's communicators and exchanges have in common. */
  public RankContext context() {
    return group.self();
  }

  /** Returns the number that {@code member} has in the world. */
  public int worldRank(int member) {
    return group.worldRank(member);
  }

  /** Throws if this is closed, or its job has ended. */
  public void requireOpen() {
    group.requireOpen("a method of the library");
  }

  Local local() {
    return group.local();
  }

  Group openGroup(String call) {
    group.requireOpen(call);
    return group;
  }

  private Group sibling(Communicator other) {
    Group theirs = Group.of(other);
    if (!theirs.local().equals(group.local())) {
      throw group.badInput("a comparison", "got another rank's communicator; pass this rank's");
    }
    return theirs;
  }
}
