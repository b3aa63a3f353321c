package gcl.internal.runtime;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Communicator.Likeness;
import gcl.comm.Message;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.internal.os.Affinity;
import gcl.internal.os.HostName;
import gcl.internal.os.Libc;
import gcl.internal.runtime.SparseExchange.Packet;
import gcl.internal.spi.RankLock;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The one communicator. It takes the rank's lock for each call, and hands the work to the class
 * that does it.
 */
public final class GroupCommunicator implements Communicator {
  private final Group group;
  private final Reducer reducer;
  private final SpanCollectives spans;
  private final ValueCollectives encoded;
  private final PointToPoint messages;
  private final boolean lasting;

  /** The device that was last opened for its accelerated grids. */
  @Nullable SharedDevice sharedDevice;

  private GroupCommunicator(Group group, long id, boolean lasting) {
    this.group = group;
    this.lasting = lasting;
    reducer = new Reducer(group);
    spans = new SpanCollectives(group, this);
    encoded = new ValueCollectives(group);
    messages = new PointToPoint(group, group.context().transport().open(group.members(), id));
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
    group.context().leakTracker().opened(comm, "a communicator");
    return comm;
  }

  static GroupCommunicator lasting(Group group, long id) {
    return new GroupCommunicator(group, id, true);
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
    return group.context().transport().name();
  }

  @Override
  public String host() {
    return HostName.get();
  }

  @Override
  public GroupCommunicator duplicate() {
    return group.collective("duplicate", () -> Subgroups.duplicate(group, Operation.DUPLICATE));
  }

  @Override
  public Optional<Communicator> split(OptionalInt colour, int key) {
    return group.collective(
        "split", () -> Subgroups.split(group, Operation.SPLIT, colour, key).map(part -> part));
  }

  @Override
  public Communicator splitByHost() {
    return split(ranksOnHost()[0], 0);
  }

  /** Returns whether a member is on this rank's host. Local. */
  public boolean isOnHost(int member) {
    return group.isOnHost(member);
  }

  /** Returns the ranks on this rank's host, in order. Local. */
  public int[] ranksOnHost() {
    return IntStream.range(0, group.size()).filter(group::isOnHost).toArray();
  }

  /** Brings packets to their ranks, and returns those for this one by sender. Collective. */
  List<Packet> deliver(List<Packet> packets) {
    return group.collective("allToAll", () -> SparseExchange.run(group, packets));
  }

  @Override
  public Communicator intersection(Communicator other) {
    try (RankLock _ = group.enter("intersection")) {
      return Subgroups.intersection(group, sibling(other, "intersection"));
    }
  }

  @Override
  public Communicator self() {
    try (RankLock _ = group.enter("self")) {
      return group.context().selfCommunicator(group);
    }
  }

  @Override
  public Likeness compare(Communicator other) {
    return Subgroups.compare(openGroup("compare"), sibling(other, "compare"));
  }

  @Override
  public boolean isSubsetOf(Communicator other) {
    return Subgroups.isSubset(openGroup("isSubsetOf"), sibling(other, "isSubsetOf"));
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
    try (Communicator host = splitByHost()) {
      int[] pool = host.allReduce(Affinity.get(), Affinity::union, Codec.INTS);
      if (Libc.AVAILABLE) {
        Affinity.set(Affinity.share(pool, host.rank(), host.size()));
      }
    }
  }

  @Override
  public void close() {
    try (RankLock _ = group.context().enter()) {
      if (!lasting && group.close()) {
        group.context().leakTracker().closed(this);
        messages.close();
      }
    }
  }

  @Override
  public void barrier() {
    group.runCollective("barrier", () -> reducer.barrier());
  }

  @Override
  public double allReduce(double value, Reduction reduction) {
    return group.collective("allReduce", () -> reducer.allReduce(value, reduction));
  }

  @Override
  public long allReduce(long value, Reduction reduction) {
    return group.collective("allReduce", () -> reducer.allReduce(value, reduction));
  }

  @Override
  public int allReduce(int value, Reduction reduction) {
    return group.collective("allReduce", () -> reducer.allReduce(value, reduction));
  }

  @Override
  public void allReduce(Span values, Reduction reduction) {
    group.runCollective("allReduce", () -> reducer.allReduce(values, reduction));
  }

  @Override
  public <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec) {
    return group.collective("allReduce", () -> encoded.allReduce(value, operator, codec));
  }

  @Override
  public void reduce(int root, Span values, Reduction reduction) {
    group.runCollective("reduce", () -> reducer.reduce(root, values, reduction));
  }

  @Override
  public int[] minLocation(Span values) {
    return group.collective(
        "minLocation", () -> reducer.locate(Operation.MIN_LOCATION, values, Reduction.MIN));
  }

  @Override
  public int[] maxLocation(Span values) {
    return group.collective(
        "maxLocation", () -> reducer.locate(Operation.MAX_LOCATION, values, Reduction.MAX));
  }

  @Override
  public void scan(Span values, Reduction reduction) {
    group.runCollective("scan", () -> reducer.scan(Operation.SCAN, values, reduction));
  }

  @Override
  public void exclusiveScan(Span values, Reduction reduction) {
    group.runCollective(
        "exclusiveScan", () -> reducer.scan(Operation.EXCLUSIVE_SCAN, values, reduction));
  }

  @Override
  public void broadcast(int root, Span values) {
    group.runCollective("broadcast", () -> spans.broadcast(root, values));
  }

  @Override
  public <T> T broadcast(int root, T value, Codec<T> codec) {
    return group.collective(
        "broadcast", () -> encoded.broadcast(Operation.BROADCAST, root, value, codec));
  }

  @Override
  public void gather(int root, Span own, Span all) {
    group.runCollective("gather", () -> spans.gather(root, own, all, null));
  }

  @Override
  public void gather(int root, Span own, Span all, int[] counts) {
    group.runCollective("gather", () -> spans.gather(root, own, all, counts));
  }

  @Override
  public <T> List<T> gather(int root, T value, Codec<T> codec) {
    return group.collective("gather", () -> encoded.gather(root, value, codec));
  }

  @Override
  public void scatter(int root, Span all, Span own) {
    group.runCollective("scatter", () -> spans.scatter(root, all, own, null));
  }

  @Override
  public void scatter(int root, Span all, Span own, int[] counts) {
    group.runCollective("scatter", () -> spans.scatter(root, all, own, counts));
  }

  @Override
  public <T> T scatter(int root, List<T> values, Codec<T> codec) {
    return group.collective("scatter", () -> encoded.scatter(root, values, codec));
  }

  @Override
  public void allGather(Span own, Span all) {
    group.runCollective("allGather", () -> spans.allGather(own, all, null));
  }

  @Override
  public void allGather(Span own, Span all, int[] counts) {
    group.runCollective("allGather", () -> spans.allGather(own, all, counts));
  }

  @Override
  public <T> List<T> allGather(T value, Codec<T> codec) {
    return group.collective("allGather", () -> encoded.allGather(value, codec));
  }

  @Override
  public void allToAll(Span out, Span in) {
    group.runCollective("allToAll", () -> spans.allToAll(out, in));
  }

  @Override
  public void allToAll(Span out, int[] outCounts, Span in, int[] inCounts) {
    group.runCollective("allToAll", () -> spans.allToAll(out, outCounts, in, inCounts));
  }

  @Override
  public <T> List<T> allToAll(List<T> values, Codec<T> codec) {
    return group.collective("allToAll", () -> encoded.allToAll(values, codec));
  }

  @Override
  public int freshTag() {
    try (RankLock _ = group.enter("freshTag")) {
      return messages.freshTag();
    }
  }

  @Override
  public void send(int to, int tag, Span data) {
    try (RankLock _ = group.enter("send")) {
      messages.startSend(to, tag, data).awaitOrCancel();
    }
  }

  @Override
  public <T> void send(int to, int tag, T value, Codec<T> codec) {
    send(to, tag, Span.of(Encoding.encode(value, codec)));
  }

  @Override
  public Status receive(int from, int tag, Span into) {
    try (RankLock _ = group.enter("receive")) {
      return messages.startReceive(from, tag, into).awaitOrCancel();
    }
  }

  @Override
  public <T> Message<T> receive(int from, int tag, Codec<T> codec) {
    try (RankLock _ = group.enter("receive")) {
      return messages.receive(from, tag, codec);
    }
  }

  @Override
  public Status sendReceive(int to, Span data, int from, Span into, int tag) {
    try (RankLock _ = group.enter("sendReceive")) {
      return messages.sendReceive(to, data, from, into, tag);
    }
  }

  @Override
  public Request startSend(int to, int tag, Span data) {
    try (RankLock _ = group.enter("send")) {
      return messages.startSend(to, tag, data);
    }
  }

  @Override
  public <T> Request startSend(int to, int tag, T value, Codec<T> codec) {
    return startSend(to, tag, Span.of(Encoding.encode(value, codec)));
  }

  @Override
  public Request startReceive(int from, int tag, Span into) {
    try (RankLock _ = group.enter("receive")) {
      return messages.startReceive(from, tag, into);
    }
  }

  @Override
  public Status probe(int from, int tag) {
    try (RankLock _ = group.enter("probe")) {
      return messages.probe("probe", from, tag);
    }
  }

  @Override
  public Optional<Status> tryProbe(int from, int tag) {
    try (RankLock _ = group.enter("tryProbe")) {
      return messages.tryProbe(from, tag);
    }
  }

  @Override
  public OptionalInt awaitAny(List<Request> requests) {
    try (RankLock _ = group.enter("awaitAny")) {
      return Arrays.stream(MessageRequest.AnyOf.await(group, requests, 1)).findFirst();
    }
  }

  @Override
  public int[] awaitSome(List<Request> requests) {
    try (RankLock _ = group.enter("awaitSome")) {
      return MessageRequest.AnyOf.await(group, requests, requests.size());
    }
  }

  /**
   * Runs a collective call that is made of several others, such as the planning of an exchange, so
   * that a failure at any point of it is treated as {@link Group#collective} describes.
   *
   * @param call the method that the program called
   */
  public <T> T collective(String call, Supplier<T> body) {
    return group.collective(call, body);
  }

  /** Is like {@link #collective}, with no result. */
  public void runCollective(String call, Runnable body) {
    group.runCollective(call, body);
  }

  /** Returns the checking mode's comparison of the members' calls, if that mode is on. */
  public Optional<CallChecks> callChecks() {
    return group.callChecks();
  }

  public RankContext context() {
    return group.context();
  }

  /** Returns the number that {@code member} has in the world. */
  public int worldRank(int member) {
    return group.worldRank(member);
  }

  /** Throws if this is closed, or its job has ended. */
  public void requireOpen() {
    group.requireOpen("an exchange");
  }

  Group openGroup(String call) {
    group.requireOpen(call);
    return group;
  }

  private Group sibling(Communicator other, String call) {
    Group theirs = of(other).openGroup(call);
    if (!theirs.context().equals(group.context())) {
      throw group.badInput(call, "got another rank's communicator; pass this rank's");
    }
    return theirs;
  }
}
