package gcl.internal.runtime;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.comm.Communicator;
import gcl.comm.RankProgram;
import gcl.comm.Reduction;
import gcl.comm.Request;
import gcl.comm.Span;
import gcl.internal.settings.Settings;
import gcl.internal.topology.ReductionTree;
import gcl.internal.transport.Transport;
import gcl.internal.transport.threads.ThreadJob;
import gcl.memory.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What {@code gcl check}, which covers the rest, cannot see or has no time for. */
class GroupTest {
  @Test
  void closedCommunicatorsGiveTheirTagsBack() {
    Jobs.onThreads(
        1,
        Settings.DEFAULTS,
        comm -> {
          for (int n = 0; n < 40_000; n++) {
            comm.duplicate().close();
          }
          assertThat(GroupCommunicator.of(comm).context().tags().take()).isEqualTo(1);
        });
  }

  @Test
  void freshTagsStartOverAfterTheLargest() {
    Jobs.onThreads(
        1,
        Settings.DEFAULTS,
        comm -> {
          int[] tags = IntStream.generate(comm::freshTag).limit(16_385).toArray();
          assertThat(tags).startsWith(16_384, 16_385).endsWith(32_767, 16_384);
        });
  }

  @ParameterizedTest
  @ValueSource(ints = {9, 45, 64})
  void shortBlocksReachTheirRanksThroughOthers(int ranks) {
    Jobs.onThreads(
        ranks,
        Settings.DEFAULTS,
        comm -> {
          int[] out = IntStream.range(0, 3 * ranks).map(n -> 1000 * comm.rank() + n).toArray();
          int[] in = new int[out.length];
          comm.allToAll(Span.of(out), Span.of(in));
          assertThat(in)
              .containsExactly(
                  IntStream.range(0, 3 * ranks)
                      .map(n -> n / 3 * 1000 + 3 * comm.rank() + n % 3)
                      .toArray());
        });
  }

  @Test
  void sumsFollowTheDocumentedTree() {
    double[] v = {1e16, 1, -1e16, 3, 0.1, 7e15};
    Jobs.onThreads(
        6,
        Settings.DEFAULTS,
        comm ->
            assertThat(comm.allReduce(v[comm.rank()], Reduction.SUM))
                .isEqualTo(((v[0] + v[1]) + (v[2] + v[3])) + (v[4] + v[5])));
  }

  @ParameterizedTest
  @CsvSource({"32, 8", "48, 16", "45, 12", "7, 4", "6, 1"})
  void onSeveralHostsFewRanksUseTheNetworkAndSumsKeepTheirBits(int ranks, int perHost) {
    double[] v = new Random(ranks).doubles(ranks).map(x -> Math.exp(60 * x)).toArray();
    var sums = ConcurrentHashMap.<Double>newKeySet();
    RankProgram program =
        comm -> {
          sums.add(comm.allReduce(v[comm.rank()], Reduction.SUM));
          assertThatThrownBy(
                  () -> comm.allReduce(1, comm.rank() == 5 ? Reduction.MAX : Reduction.SUM))
              .hasMessageContaining("by MAX");
          sums.add(comm.allReduce(v[comm.rank()], Reduction.SUM));
        };
    Jobs.onThreads(ranks, Settings.DEFAULTS, program);
    ThreadJob.run(
        ranks,
        Settings.DEFAULTS,
        transport -> Jobs.run(onHostsOf(perHost, transport), Settings.DEFAULTS, program));
    assertThat(sums).hasSize(1);

    ReductionTree tree = ReductionTree.onHosts(ranks, rank -> rank / perHost);
    assertThat(IntStream.range(0, ranks).filter(rank -> tree.node(rank).partners().length > 0))
        .hasSizeLessThanOrEqualTo(2 * Math.ceilDiv(ranks, perHost));
  }

  private static Transport onHostsOf(int perHost, Transport real) {
    return (Transport)
        Proxy.newProxyInstance(
            Transport.class.getClassLoader(),
            new Class<?>[] {Transport.class},
            (_, method, args) ->
                method.getName().equals("hostOf")
                    ? (Object) (long) ((int) args[0] / perHost)
                    : method.invoke(real, args));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 5, 16, 37})
  void itemsReachTheirRanksInOrderAndAnswersComeBack(int ranks) {
    IntFunction<int[]> targets = rank -> new Random(rank).ints(rank % 4 * 9L, 0, ranks).toArray();
    Jobs.onThreads(
        ranks,
        Settings.DEFAULTS,
        comm -> {
          int[] own = targets.apply(comm.rank());
          long[] items = LongStream.range(0, own.length).map(n -> 100L * comm.rank() + n).toArray();
          var router = new ItemRouter(GroupCommunicator.of(comm), own);
          long[] arrived = router.send(items);
          assertThat(arrived)
              .hasSize((int) router.arriving())
              .isEqualTo(
                  LongStream.range(0, 100L * ranks)
                      .filter(
                          item -> {
                            int[] theirs = targets.apply((int) (item / 100));
                            return item % 100 < theirs.length
                                && theirs[(int) (item % 100)] == comm.rank();
                          })
                      .toArray());
          assertThat(router.answer(arrived)).isEqualTo(items);
        });
  }

  /** Long blocks take other ways than short ones, and 5 ranks make leaves and inner ranks. */
  @ParameterizedTest
  @ValueSource(ints = {3, 700, 30_000})
  void whatIsOnlySentMayBeReadOnly(int count) {
    int ranks = 5;
    int[] whole = IntStream.range(0, ranks * count).toArray();
    Span all = Span.of(MemorySegment.ofArray(whole).asReadOnly(), ScalarType.INT);
    Jobs.onThreads(
        ranks,
        Settings.DEFAULTS,
        comm -> {
          int first = comm.rank() * count;
          Span own = all.slice(first, count);
          for (int root : new int[] {0, 3}) {
            boolean isRoot = comm.rank() == root;
            int[] got = new int[whole.length];
            comm.broadcast(root, isRoot ? all : Span.of(got));
            assertThat(isRoot || Arrays.equals(got, whole)).as("broadcast").isTrue();
            Arrays.fill(got, -1);
            comm.gather(root, own, Span.of(got));
            assertThat(!isRoot || Arrays.equals(got, whole)).as("gather").isTrue();
            comm.scatter(root, all, Span.of(got, 0, count));
            assertThat(got[count - 1]).as("scatter").isEqualTo(first + count - 1);
            Arrays.fill(got, -1);
            comm.reduce(root, isRoot ? Span.of(got) : all, Reduction.MAX);
            assertThat(!isRoot || Arrays.equals(got, whole)).as("reduce").isTrue();
          }
          int[] got = new int[whole.length];
          comm.allGather(own, Span.of(got));
          assertThat(Arrays.equals(got, whole)).as("allGather").isTrue();
          comm.allToAll(all, Span.of(got));
          assertThat(got[4 * count]).as("allToAll").isEqualTo(first);
        });
  }

  @Test
  void aSwapInvolvesItsPeersAlone() {
    Jobs.onThreads(
        3,
        Settings.DEFAULTS,
        comm -> {
          int rank = comm.rank();
          if (rank != 1) {
            long[][] answers =
                new PeerSetup(GroupCommunicator.of(comm), "a test")
                    .swap(new int[] {2 - rank, rank}, new long[][] {{rank, 5}, {9}});
            assertThat(answers).isDeepEqualTo(new long[][] {{2 - rank, 5}, {9}});
          }
        });
  }

  @Test
  void aSwapThatMeetsACollectiveIsAnError() {
    assertThatThrownBy(
            () ->
                Jobs.onThreads(
                    2,
                    Settings.DEFAULTS,
                    comm -> {
                      if (comm.rank() == 0) {
                        comm.barrier();
                      } else {
                        new PeerSetup(GroupCommunicator.of(comm), "a test")
                            .swap(new int[] {0}, new long[][] {{-1, -1, -1}});
                      }
                    }))
        .hasMessageContaining("same calls in the same order");
  }

  @Test
  void nothingWorksAfterTheJob() {
    var world = new AtomicReference<Communicator>();
    var request = new AtomicReference<Request>();
    Jobs.onThreads(
        1,
        Settings.DEFAULTS,
        comm -> {
          world.set(comm);
          request.set(comm.startReceive(0, 0, Span.of(new int[1])));
        });
    assertThatIllegalStateException()
        .isThrownBy(world.get()::barrier)
        .withMessageContaining("job had ended");
    assertThatIllegalStateException()
        .isThrownBy(request.get()::await)
        .withMessageContaining("job had ended");
  }
}
