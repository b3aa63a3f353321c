package gcl.halo;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.comm.Communicator;
import gcl.grid.Grid;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SummaryTest {
  private static final int LATE = 2;
  private static final int STEPS = 2;

  @Test
  void theLateRankIsNamedAndNotTheOneWithNoCells() {
    World.run(
        4,
        comm -> {
          try (Grid grid = Grid.of(9).split(X, 3, 0, 2, 4).periodic(X).halo(1).open(comm)) {
            HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
            runWithALateRank(comm, halo);
            Summary summary = halo.summary();
            long[] waits = comm.allGather(halo.counters().waiting().toNanos());
            Summary.Spread waiting = summary.waiting();

            assertThat(summary.straggler()).hasValue(LATE);
            assertThat(summary.toString())
                .startsWith(halo + ": 2 steps on 4 ranks; the others wait for rank 2");
            assertThat(LongStream.of(waits).min()).hasValue(waiting.least().toNanos());
            assertThat(LongStream.of(waits).max()).hasValue(waiting.most().toNanos());
            assertThat(waits[waiting.leastRank()]).isEqualTo(waiting.least().toNanos());
            assertThat(waits[waiting.mostRank()]).isEqualTo(waiting.most().toNanos());
            assertThat(Math.round(LongStream.of(waits).sum() / 4.0))
                .isEqualTo(waiting.mean().toNanos());
            assertThat(summary.total().most()).isGreaterThan(waiting.most());
          }
        });
  }

  @Test
  void aRecordingHasEachStepWithTheCountersTimes(@TempDir Path folder) throws IOException {
    var counters = new Counters[3];
    Path file = folder.resolve("job.jfr");
    try (var recording = new Recording()) {
      recording.enable("gcl.Exchange").with("throttle", "off");
      recording.enable("gcl.Wait").withThreshold(Duration.ZERO);
      recording.start();
      World.run(
          counters.length,
          comm -> {
            try (Grid grid = Grid.of(9).periodic(X).halo(1).open(comm)) {
              HaloExchange halo = HaloExchange.plan(grid.doubles("u"));
              runWithALateRank(comm, halo);
              counters[comm.rank()] = halo.counters();
            }
          });
      recording.dump(file);
    }
    for (int rank = 0; rank < counters.length; rank++) {
      List<RecordedEvent> steps = events(file, "gcl.Exchange", rank);
      assertThat(steps).map(step -> step.getLong("step")).containsExactlyInAnyOrder(1L, 2L);
      assertThat(steps).allMatch(step -> step.getString("exchange").contains("\"u\""));
      assertThat(sum(steps, "waiting")).isEqualTo(counters[rank].waiting());
      assertThat(sum(steps, "pack")).isEqualTo(counters[rank].pack());
      assertThat(sum(steps, "unpack")).isEqualTo(counters[rank].unpack());
      assertThat(events(file, "gcl.Wait", rank))
          .anyMatch(wait -> wait.getString("collective").equals("barrier"));
    }
  }

  private static void runWithALateRank(Communicator comm, HaloExchange halo) {
    for (int step = 0; step < STEPS; step++) {
      comm.barrier();
      if (comm.rank() == LATE) {
        new CompletableFuture<>().completeOnTimeout(0, 150, TimeUnit.MILLISECONDS).join();
      }
      if (step == 0) {
        halo.exchange();
      } else {
        halo.begin();
        halo.end();
      }
    }
  }

  private static List<RecordedEvent> events(Path file, String name, int rank) throws IOException {
    return RecordingFile.readAllEvents(file).stream()
        .filter(event -> event.getEventType().getName().equals(name))
        .filter(event -> event.getInt("rank") == rank)
        .toList();
  }

  private static Duration sum(List<RecordedEvent> events, String field) {
    return events.stream().map(e -> e.getDuration(field)).reduce(Duration.ZERO, Duration::plus);
  }
}
