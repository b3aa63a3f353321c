package gcl.programs.mpi;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.global.Global;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.grid.Mesh;
import gcl.halo.HaloExchange;
import gcl.internal.os.NativeBuffer;
import gcl.internal.os.ThreadUsage;
import gcl.io.Checkpoint;
import gcl.io.Metadata;
import gcl.memory.ScalarType;
import gcl.programs.Gcl;
import gcl.programs.Gcl.Outcome;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a rank of Open MPI costs, as the system and MPI's profiling interface count it. */
class LargeJobTest {
  @TempDir Path folder;

  /** The ranks' side: a small solver, after which each prints its connections. */
  static final class Solver {
    public static void main(String[] args) {
      World.run(comm -> solve(comm, Path.of(args[0])));
      System.out.println("connections=" + connections());
    }

    private static void solve(Communicator comm, Path checkpoint) {
      long[] own = LongStream.range(0, 100).map(n -> 100L * comm.rank() + n).toArray();
      long[] next = {100L * ((comm.rank() + 1) % comm.size())};
      try (Grid grid = Grid.of(100 * comm.size()).periodic(X).halo(1).open(comm);
          Mesh ring = Mesh.open(comm, own, next)) {
        DoubleField u = grid.doubles("u");
        DoubleField v = ring.doubles("v");
        HaloExchange.plan(u).exchange();
        HaloExchange.plan(v).exchange();
        Faults.sleep(comm.rank() == 0 ? 3000 : 0);
        Checkpoint.write(checkpoint, Metadata.of("sum", Global.sum(u)), u, v);
      }
    }

    /** Counts the established TCP sockets of this process, the one to the launcher among them. */
    private static long connections() {
      try (Stream<Path> open = Files.list(Path.of("/proc/self/fd"))) {
        Set<String> sockets = open.map(Solver::target).collect(Collectors.toSet());
        return Files.readAllLines(Path.of("/proc/self/net/tcp")).stream()
            .map(line -> line.strip().split("\\s+", -1))
            .filter(row -> row[3].equals("01") && sockets.contains("socket:[" + row[9] + "]"))
            .count();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    private static String target(Path descriptor) {
      try {
        return Files.readSymbolicLink(descriptor).toString();
      } catch (IOException _) {
        return "closed meanwhile";
      }
    }
  }

  /** The ranks' side: communicators that are closed in other orders, by some, or not at all. */
  static final class Closing {
    public static void main(String[] args) {
      World.run(
          comm -> {
            List<Communicator> all = new ArrayList<>();
            for (int n = 0; n < 8; n++) {
              all.add(comm.split(n % 2 == 0 ? 0 : (comm.rank() + n / 2) % 3 / 2, -comm.rank()));
            }
            Communicator unread = comm.duplicate();
            if (comm.rank() == 0) {
              unread.startSend(1, 0, Span.of(new int[1])).await();
            }
            unread.close();
            List<Communicator> closed = all.subList(0, 4 + comm.rank());
            (comm.rank() == 1 ? closed.reversed() : closed).forEach(Communicator::close);
            // More than MPICH has contexts for, so they must be freed along the way.
            for (int n = 0; n < Integer.parseInt(args[0]); n++) {
              comm.split((comm.rank() + n) % 3 / 2, 0).close();
            }
          });
    }
  }

  /** The ranks' side: two fail that are no peers of each other, while the rest wait. */
  static final class TwoFail {
    public static void main(String[] args) {
      World.run(
          comm -> {
            comm.barrier();
            if (comm.rank() == 4 || comm.rank() == 7) {
              throw new ArithmeticException("the solver diverged");
            }
            comm.barrier();
          });
    }
  }

  /** The ranks' side: each prints how often it has slept while a long message came. */
  static final class LongMessage {
    static final int FEW_NAPS = 10;

    public static void main(String[] args) {
      World.run(
          comm -> {
            Span data = Span.of(NativeBuffer.allocate(31 << 20).segment(), ScalarType.BYTE);
            long least = Long.MAX_VALUE;
            // A rank rightly naps while the JIT or another program has its core, so it gets many
            // tries.
            for (int round = 0; round < 200 && comm.any(least >= FEW_NAPS); round++) {
              ThreadUsage before = ThreadUsage.now();
              (comm.rank() == 0 ? comm.startSend(1, 0, data) : comm.startReceive(0, 0, data))
                  .await();
              least = Math.min(least, ThreadUsage.now().since(before).sleeps());
            }
            System.out.println("sleeps=" + least);
          });
    }
  }

  @Test
  @Tag("slow")
  void theMedianOfThirtyTwoRanksHasFewConnectionsAndMessagesGrowWithTheLogarithm() {
    Outcome few = solve(8);
    Outcome many = solve(32);
    assertThat(counts(many, "connections").get(16)).isBetween(5L, 14L);
    assertThat(counts(many, "peers").getLast()).isLessThanOrEqualTo(2 * 5);
    assertThat(counts(many, "messages").get(16)).isLessThan(2 * counts(few, "messages").get(4));
    for (String name : List.of("connections", "peers", "messages", "bytes")) {
      System.out.println(name + ": " + counts(few, name) + " and " + counts(many, name));
    }
  }

  @Test
  @Tag("slow")
  void aFailureIsPrintedOnceAsWaitingRanksPassItsClaimOn() {
    Outcome outcome = Mpi.OPEN_MPI.launch(10, TwoFail.class.getName()).run();
    assertThat(outcome.status()).as("%s", outcome).isEqualTo(3);
    assertThat(outcome.err()).containsOnlyOnce("gcl: rank ").contains("the solver diverged");
  }

  @Test
  void communicatorsAreFreedInOneOrderByAllOrNone() {
    Outcome outcome = profiled(3, Closing.class, "5").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    // Beside those of the program, a job has its control, its wire and its world.
    assertThat(counts(outcome, "frees")).containsExactly(16L, 16L, 16L);
  }

  @Test
  @Tag("slow")
  void soTheyNeverRunOut() {
    Outcome outcome = Mpi.MPICH.launch(3, Closing.class.getName(), "2100").run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
  }

  @Test
  void aLongMessageIsPolledWithNoNapsAndAPreloadedHookSeesOurUnmapping() {
    Mpi.assume(Runtime.getRuntime().availableProcessors() > 1, "ranks that share a core do nap");
    Outcome outcome =
        profiled(2, LongMessage.class)
            .env("OMPI_MCA_btl_vader_single_copy_mechanism", "none")
            .run();
    assertThat(counts(outcome, "sleeps"))
        .as("%s", outcome)
        .hasSize(2)
        .allMatch(naps -> naps < LongMessage.FEW_NAPS);
    assertThat(counts(outcome, "unmaps")).hasSize(2).doesNotContain(0L);
  }

  private Outcome solve(int ranks) {
    Outcome outcome =
        profiled(ranks, Solver.class, folder.resolve("state" + ranks).toString())
            .env("OMPI_MCA_pml", "ob1")
            .env("OMPI_MCA_btl", "tcp,self")
            .env("OMPI_MCA_btl_tcp_if_include", "lo")
            .env("GCL_SHARED_MEMORY", "off")
            .run();
    assertThat(outcome.status()).as("%s", outcome).isZero();
    return outcome;
  }

  private Gcl profiled(int ranks, Class<?> main, String... args) {
    Gcl.assumeInstalled("mpicc.openmpi");
    Path source = Gcl.ROOT.resolve("halo-tests/src/test/resources/gcl/programs/mpi/profiler.c");
    String library = folder.resolve("libprofiler.so").toString();
    Outcome built =
        Gcl.process("mpicc.openmpi", "-shared", "-fPIC", "-o", library, source + "").run();
    assertThat(built.status()).as("%s", built).isZero();
    return Mpi.OPEN_MPI
        .launch(ranks, main.getName(), args)
        .env("OMPI_MCA_mca_base_env_list", "LD_PRELOAD=" + library);
  }

  /** Returns what the ranks have printed under a name, in ascending order. */
  private static List<Long> counts(Outcome outcome, String name) {
    return Pattern.compile(name + "=(\\d+)")
        .matcher(outcome.out())
        .results()
        .map(found -> Long.valueOf(found.group(1)))
        .sorted()
        .toList();
  }
}
