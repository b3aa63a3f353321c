package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Message;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.os.Affinity;
import gcl.transport.Turn;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BinaryOperator;

/**
 * The one communicator. It checks that it is open and takes the turn, and hands each call to its
 * topic's class.
 */
final class GroupCommunicator implements Communicator {
  private final Group group;
  private final Reducer reducer;
  private final SpanCollectives spans;
  private final ValueCollectives encoded;
  private final Mail mail;
  private final boolean lasting;

  private GroupCommunicator(Group group, long id, boolean lasting) {
    this.group = group;
    this.lasting = lasting;
    reducer = new Reducer(group);
    spans = new SpanCollectives(group);
    encoded = new ValueCollectives(group);
    mail = new Mail(group, group.self().transport().open(group.members(), id));
  }

  static GroupCommunicator closable(Group group, long id) {
    var comm = new GroupCommunicator(group, id, false);
    group.self().ledger().opened(comm, "a communicator");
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
    return group.self().transport().name();
  }

  @Override
  public String host() {
    return group.self().transport().host();
  }

  @Override
  public void barrier() {
    try (Turn _ = group.enter("barrier")) {
      reducer.barrier();
    }
  }

  @Override
  public double allReduce(double value, Reduction reduction) {
    try (Turn _ = group.enter("allReduce")) {
      return reducer.allReduce(value, reduction);
    }
  }

  @Override
  public long allReduce(long value, Reduction reduction) {
    try (Turn _ = group.enter("allReduce")) {
      return reducer.allReduce(value, reduction);
    }
  }

  @Override
  public int allReduce(int value, Reduction reduction) {
    try (Turn _ = group.enter("allReduce")) {
      return reducer.allReduce(value, reduction);
    }
  }

  @Override
  public void allReduce(Span values, Reduction reduction) {
    try (Turn _ = group.enter("allReduce")) {
      reducer.allReduce(values, reduction);
    }
  }

  @Override
  public <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec) {
    try (Turn _ = group.enter("allReduce")) {
      return encoded.allReduce(value, operator, codec);
    }
  }

  @Override
  public void reduce(int root, Span values, Reduction reduction) {
    try (Turn _ = group.enter("reduce")) {
      reducer.reduce(root, values, reduction);
    }
  }

  @Override
  public int[] minLocation(Span values) {
    try (Turn _ = group.enter("minLocation")) {
      return reducer.locate(Operation.MIN_LOCATION, values, Reduction.MIN);
    }
  }

  @Override
  public int[] maxLocation(Span values) {
    try (Turn _ = group.enter("maxLocation")) {
      return reducer.locate(Operation.MAX_LOCATION, values, Reduction.MAX);
    }
  }

  @Override
  public void scan(Span values, Reduction reduction) {
    try (Turn _ = group.enter("scan")) {
      reducer.scan(Operation.SCAN, values, reduction);
    }
  }

  @Override
  public void exclusiveScan(Span values, Reduction reduction) {
    try (Turn _ = group.enter("exclusiveScan")) {
      reducer.scan(Operation.EXCLUSIVE_SCAN, values, reduction);
    }
  }

  @Override
  public void broadcast(int root, Span values) {
    try (Turn _ = group.enter("broadcast")) {
      spans.broadcast(root, values);
    }
  }

  @Override
  public <T> T broadcast(int root, T value, Codec<T> codec) {
    try (Turn _ = group.enter("broadcast")) {
      return encoded.broadcast(root, value, codec);
    }
  }

  @Override
  public void gather(int root, Span own, Span all) {
    try (Turn _ = group.enter("gather")) {
      spans.gather(root, own, all, null);
    }
  }

  @Override
  public void gather(int root, Span own, Span all, int[] counts) {
    try (Turn _ = group.enter("gather")) {
      spans.gather(root, own, all, counts);
    }
  }

  @Override
  public <T> List<T> gather(int root, T value, Codec<T> codec) {
    try (Turn _ = group.enter("gather")) {
      return encoded.gather(root, value, codec);
    }
  }

  @Override
  public void scatter(int root, Span all, Span own) {
    try (Turn _ = group.enter("scatter")) {
      spans.scatter(root, all, own, null);
    }
  }

  @Override
  public void scatter(int root, Span all, Span own, int[] counts) {
    try (Turn _ = group.enter("scatter")) {
      spans.scatter(root, all, own, counts);
    }
  }

  @Override
  public <T> T scatter(int root, List<T> values, Codec<T> codec) {
    try (Turn _ = group.enter("scatter")) {
      return encoded.scatter(root, values, codec);
    }
  }

  @Override
  public void allGather(Span own, Span all) {
    try (Turn _ = group.enter("allGather")) {
      spans.allGather(own, all, null);
    }
  }

  @Override
  public void allGather(Span own, Span all, int[] counts) {
    try (Turn _ = group.enter("allGather")) {
      spans.allGather(own, all, counts);
    }
  }

  @Override
  public <T> List<T> allGather(T value, Codec<T> codec) {
    try (Turn _ = group.enter("allGather")) {
      return encoded.allGather(value, codec);
    }
  }

  @Override
  public void allToAll(Span out, Span in) {
    try (Turn _ = group.enter("allToAll")) {
      spans.allToAll(out, in);
    }
  }

  @Override
  public void allToAll(Span out, int[] outCounts, Span in, int[] inCounts) {
    try (Turn _ = group.enter("allToAll")) {
      spans.allToAll(out, outCounts, in, inCounts);
    }
  }

  @Override
  public <T> List<T> allToAll(List<T> values, Codec<T> codec) {
    try (Turn _ = group.enter("allToAll")) {
      return encoded.allToAll(values, codec);
    }
  }

  @Override
  public int freshTag() {
    try (Turn _ = group.enter("freshTag")) {
      return mail.freshTag();
    }
  }

  @Override
  public <T> Message<T> receive(int from, int tag, Codec<T> codec) {
    try (Turn _ = group.enter("receive")) {
      return mail.receive(from, tag, codec);
    }
  }

  @Override
  public Status sendReceive(int to, Span data, int from, Span into, int tag) {
    try (Turn _ = group.enter("sendReceive")) {
      return mail.sendReceive(to, data, from, into, tag);
    }
  }

  @Override
  public Request startSend(int to, int tag, Span data) {
    try (Turn _ = group.enter("send")) {
      return mail.startSend(to, tag, data);
    }
  }

  @Override
  public <T> Request startSend(int to, int tag, T value, Codec<T> codec) {
    return startSend(to, tag, Span.of(Encoding.encode(value, codec)));
  }

  @Override
  public Request startReceive(int from, int tag, Span into) {
    try (Turn _ = group.enter("receive")) {
      return mail.startReceive(from, tag, into);
    }
  }

  @Override
  public Status probe(int from, int tag) {
    try (Turn _ = group.enter("probe")) {
      return mail.probe("probe", from, tag);
    }
  }

  @Override
  public Optional<Status> tryProbe(int from, int tag) {
    try (Turn _ = group.enter("tryProbe")) {
      return mail.tryProbe(from, tag);
    }
  }

  @Override
  public OptionalInt awaitAny(List<Request> requests) {
    try (Turn _ = group.enter("awaitAny")) {
      return Arrays.stream(AnyOf.await(group, requests, 1)).findFirst();
    }
  }

  @Override
  public int[] awaitSome(List<Request> requests) {
    try (Turn _ = group.enter("awaitSome")) {
      return AnyOf.await(group, requests, requests.size());
    }
  }

  @Override
  public Communicator duplicate() {
    try (Turn _ = group.enter("duplicate")) {
      return Subgroups.duplicate(group, Operation.DUPLICATE);
    }
  }

  @Override
  public Optional<Communicator> split(OptionalInt colour, int key) {
    try (Turn _ = group.enter("split")) {
      return Subgroups.split(group, Operation.SPLIT, colour, key).map(part -> part);
    }
  }

  @Override
  public Communicator intersection(Communicator other) {
    try (Turn _ = group.enter("intersection")) {
      return Subgroups.intersection(group, sibling(other));
    }
  }

  @Override
  public Communicator self() {
    try (Turn _ = group.enter("self")) {
      return group.local().selfCommunicator(group);
    }
  }

  @Override
  public Likeness compare(Communicator other) {
    return Subgroups.compare(group("compare"), sibling(other));
  }

  @Override
  public boolean isSubsetOf(Communicator other) {
    return Subgroups.isSubset(group("isSubsetOf"), sibling(other));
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
    try (Turn _ = group.self().enter()) {
      if (!lasting && group.close()) {
        group.self().ledger().closed(this);
        mail.close();
      }
    }
  }

  Local local() {
    return group.local();
  }

  Group group(String call) {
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
