package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Message;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.comm.Status;
import gcl.os.Affinity;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.BinaryOperator;

/** The one communicator. It checks that it is open, and hands each call to its topic's class. */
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
    return new GroupCommunicator(group, id, false);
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
    reducer("barrier").barrier();
  }

  @Override
  public double allReduce(double value, Reduction reduction) {
    return reducer("allReduce").allReduce(value, reduction);
  }

  @Override
  public long allReduce(long value, Reduction reduction) {
    return reducer("allReduce").allReduce(value, reduction);
  }

  @Override
  public int allReduce(int value, Reduction reduction) {
    return reducer("allReduce").allReduce(value, reduction);
  }

  @Override
  public void allReduce(Span values, Reduction reduction) {
    reducer("allReduce").allReduce(values, reduction);
  }

  @Override
  public <T> T allReduce(T value, BinaryOperator<T> operator, Codec<T> codec) {
    return encoded("allReduce").allReduce(value, operator, codec);
  }

  @Override
  public void reduce(int root, Span values, Reduction reduction) {
    reducer("reduce").reduce(root, values, reduction);
  }

  @Override
  public int[] minLocation(Span values) {
    return reducer("minLocation").locate(Operation.MIN_LOCATION, values, Reduction.MIN);
  }

  @Override
  public int[] maxLocation(Span values) {
    return reducer("maxLocation").locate(Operation.MAX_LOCATION, values, Reduction.MAX);
  }

  @Override
  public void scan(Span values, Reduction reduction) {
    reducer("scan").scan(Operation.SCAN, values, reduction);
  }

  @Override
  public void exclusiveScan(Span values, Reduction reduction) {
    reducer("exclusiveScan").scan(Operation.EXCLUSIVE_SCAN, values, reduction);
  }

  @Override
  public void broadcast(int root, Span values) {
    spans("broadcast").broadcast(root, values);
  }

  @Override
  public <T> T broadcast(int root, T value, Codec<T> codec) {
    return encoded("broadcast").broadcast(root, value, codec);
  }

  @Override
  public void gather(int root, Span own, Span all) {
    spans("gather").gather(root, own, all, null);
  }

  @Override
  public void gather(int root, Span own, Span all, int[] counts) {
    spans("gather").gather(root, own, all, counts);
  }

  @Override
  public <T> List<T> gather(int root, T value, Codec<T> codec) {
    return encoded("gather").gather(root, value, codec);
  }

  @Override
  public void scatter(int root, Span all, Span own) {
    spans("scatter").scatter(root, all, own, null);
  }

  @Override
  public void scatter(int root, Span all, Span own, int[] counts) {
    spans("scatter").scatter(root, all, own, counts);
  }

  @Override
  public <T> T scatter(int root, List<T> values, Codec<T> codec) {
    return encoded("scatter").scatter(root, values, codec);
  }

  @Override
  public void allGather(Span own, Span all) {
    spans("allGather").allGather(own, all, null);
  }

  @Override
  public void allGather(Span own, Span all, int[] counts) {
    spans("allGather").allGather(own, all, counts);
  }

  @Override
  public <T> List<T> allGather(T value, Codec<T> codec) {
    return encoded("allGather").allGather(value, codec);
  }

  @Override
  public void allToAll(Span out, Span in) {
    spans("allToAll").allToAll(out, in);
  }

  @Override
  public void allToAll(Span out, int[] outCounts, Span in, int[] inCounts) {
    spans("allToAll").allToAll(out, outCounts, in, inCounts);
  }

  @Override
  public <T> List<T> allToAll(List<T> values, Codec<T> codec) {
    return encoded("allToAll").allToAll(values, codec);
  }

  @Override
  public int freshTag() {
    return mail("freshTag").freshTag();
  }

  @Override
  public <T> Message<T> receive(int from, int tag, Codec<T> codec) {
    return mail("receive").receive(from, tag, codec);
  }

  @Override
  public Status sendReceive(int to, Span data, int from, Span into, int tag) {
    return mail("sendReceive").sendReceive(to, data, from, into, tag);
  }

  @Override
  public Request startSend(int to, int tag, Span data) {
    return mail("send").startSend(to, tag, data);
  }

  @Override
  public <T> Request startSend(int to, int tag, T value, Codec<T> codec) {
    return startSend(to, tag, Span.of(Encoding.encode(value, codec)));
  }

  @Override
  public Request startReceive(int from, int tag, Span into) {
    return mail("receive").startReceive(from, tag, into);
  }

  @Override
  public Status probe(int from, int tag) {
    return mail("probe").probe("probe", from, tag);
  }

  @Override
  public Optional<Status> tryProbe(int from, int tag) {
    return mail("tryProbe").tryProbe(from, tag);
  }

  @Override
  public OptionalInt awaitAny(List<Request> requests) {
    return Arrays.stream(AnyOf.await(group("awaitAny"), requests, 1)).findFirst();
  }

  @Override
  public int[] awaitSome(List<Request> requests) {
    return AnyOf.await(group("awaitSome"), requests, requests.size());
  }

  @Override
  public Communicator duplicate() {
    return Subgroups.duplicate(group("duplicate"), Operation.DUPLICATE);
  }

  @Override
  public Optional<Communicator> split(OptionalInt colour, int key) {
    return Subgroups.split(group("split"), Operation.SPLIT, colour, key).map(part -> part);
  }

  @Override
  public Communicator intersection(Communicator other) {
    return Subgroups.intersection(group("intersection"), sibling(other));
  }

  @Override
  public Communicator self() {
    return group.local().selfCommunicator(group("self"));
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
    if (!lasting && group.close()) {
      mail.close();
    }
  }

  void leave() {
    group.local().leave();
  }

  Group group(String call) {
    group.requireOpen(call);
    return group;
  }

  private Reducer reducer(String call) {
    group.requireOpen(call);
    return reducer;
  }

  private SpanCollectives spans(String call) {
    group.requireOpen(call);
    return spans;
  }

  private ValueCollectives encoded(String call) {
    group.requireOpen(call);
    return encoded;
  }

  private Mail mail(String call) {
    group.requireOpen(call);
    return mail;
  }

  private Group sibling(Communicator other) {
    Group theirs = Group.of(other);
    if (!theirs.local().equals(group.local())) {
      throw group.badInput("a comparison", "got another rank's communicator; pass this rank's");
    }
    return theirs;
  }
}
