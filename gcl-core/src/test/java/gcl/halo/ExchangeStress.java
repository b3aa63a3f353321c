package gcl.halo;

import static gcl.geometry.Axis.X;
import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import gcl.World;
import gcl.comm.Communicator;
import gcl.comm.RankProgram;
import gcl.grid.Grid;
import gcl.grid.LongField;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressMeta;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.II_Result;

/**
 * Whole steps of two ranks on each route, for jcstress. A state is one blocking and one split step
 * of a job that lasts as long as the JVM, and each actor counts the wrong ghosts that its rank saw.
 */
@Outcome(id = "0, 0", expect = ACCEPTABLE, desc = "every ghost is of this step")
public final class ExchangeStress {
  private static final Side[] RING = Side.pair(Route.RING);
  private static final Side[] STRAIGHT = Side.pair(Route.STRAIGHT);
  private static final Side[] BUFFERS = Side.pair(Route.BUFFERS);
  private static final Side[] MESSAGES = Side.pair(Route.MESSAGES);

  private ExchangeStress() {}

  private static final class Side {
    private final LongField u;
    private final HaloExchange halo;
    private final int first;
    private long step;

    Side(Communicator comm, Route route) {
      Grid grid = Grid.of(4).periodic(X).halo(1).open(comm);
      u = grid.field("u").longs();
      first = grid.owned().x0();
      halo = HaloExchange.plan(u);
      halo.pin(route);
    }

    /** Starts a job whose ranks plan and then rest, while the actors call the library for them. */
    static Side[] pair(Route route) {
      var sides = List.of(new CompletableFuture<Side>(), new CompletableFuture<Side>());
      RankProgram program =
          comm -> {
            sides.get(comm.rank()).complete(new Side(comm, route));
            new Semaphore(0).acquireUninterruptibly();
          };
      Thread.ofPlatform().daemon().start(() -> World.run(2, program));
      return sides.stream()
          .map(side -> side.orTimeout(1, TimeUnit.MINUTES).join())
          .toArray(Side[]::new);
    }

    int steps() {
      fill();
      halo.exchange();
      int wrong = wrongGhosts();
      fill();
      halo.begin();
      halo.end();
      return wrong + wrongGhosts();
    }

    private void fill() {
      step++;
      u.set(first, value(first));
      u.set(first + 1, value(first + 1));
    }

    private int wrongGhosts() {
      return (u.get(first - 1) == value(first - 1) ? 0 : 1)
          + (u.get(first + 2) == value(first + 2) ? 0 : 1);
    }

    private long value(int i) {
      return 4 * step + Math.floorMod(i, 4);
    }
  }

  @JCStressTest
  @JCStressMeta(ExchangeStress.class)
  @State
  public static class Ring {
    @Actor
    public void first(II_Result wrong) {
      wrong.r1 = RING[0].steps();
    }

    @Actor
    public void second(II_Result wrong) {
      wrong.r2 = RING[1].steps();
    }
  }

  @JCStressTest
  @JCStressMeta(ExchangeStress.class)
  @State
  public static class Straight {
    @Actor
    public void first(II_Result wrong) {
      wrong.r1 = STRAIGHT[0].steps();
    }

    @Actor
    public void second(II_Result wrong) {
      wrong.r2 = STRAIGHT[1].steps();
    }
  }

  @JCStressTest
  @JCStressMeta(ExchangeStress.class)
  @State
  public static class Buffers {
    @Actor
    public void first(II_Result wrong) {
      wrong.r1 = BUFFERS[0].steps();
    }

    @Actor
    public void second(II_Result wrong) {
      wrong.r2 = BUFFERS[1].steps();
    }
  }

  @JCStressTest
  @JCStressMeta(ExchangeStress.class)
  @State
  public static class Messages {
    @Actor
    public void first(II_Result wrong) {
      wrong.r1 = MESSAGES[0].steps();
    }

    @Actor
    public void second(II_Result wrong) {
      wrong.r2 = MESSAGES[1].steps();
    }
  }
}
