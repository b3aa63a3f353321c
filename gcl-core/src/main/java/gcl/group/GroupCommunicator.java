package gcl.group;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.transport.Rank;
import gcl.transport.Tags;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The one communicator. It checks that it is open, and hands each call to the class for its topic.
 */
final class GroupCommunicator implements Communicator {
  private final Group group;
  private final Reducer reducer;
  private final ValueCollectives values;
  private final Mail mail;

  private GroupCommunicator(Local local, int[] members, int rank) {
    group = new Group(local, members, _ -> Tags.WORLD, rank);
    reducer = new Reducer(group);
    values = new ValueCollectives(group);
    mail = new Mail(group, local.self.transport().open(members, 0));
  }

  static GroupCommunicator world(Rank self) {
    var wire = self.transport().wire();
    return new GroupCommunicator(
        new Local(self), IntStream.range(0, wire.size()).toArray(), wire.rank());
  }

  Group group() {
    return group;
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
  public String transport() {
    return group.self().transport().name();
  }

  @Override
  public String host() {
    return group.self().transport().host();
  }

  @Override
  public void barrier() {
    reducer.barrier();
  }

  @Override
  public double allReduce(double value, Reduction reduction) {
    return reducer.allReduce(value, reduction);
  }

  @Override
  public long allReduce(long value, Reduction reduction) {
    return reducer.allReduce(value, reduction);
  }

  @Override
  public int allReduce(int value, Reduction reduction) {
    return reducer.allReduce(value, reduction);
  }

  @Override
  public void allReduce(Span values, Reduction reduction) {
    reducer.allReduce(values, reduction);
  }

  @Override
  public <T> T broadcast(int root, T value, Codec<T> codec) {
    return values.broadcast(root, value, codec);
  }

  @Override
  public <T> List<T> gather(int root, T value, Codec<T> codec) {
    return values.gather(root, value, codec);
  }

  @Override
  public <T> List<T> allGather(T value, Codec<T> codec) {
    return values.allGather(value, codec);
  }

  @Override
  public Request startSend(int to, int tag, Span data) {
    return mail.startSend(to, tag, data);
  }

  @Override
  public Request startReceive(int from, int tag, Span into) {
    return mail.startReceive(from, tag, into);
  }
}
