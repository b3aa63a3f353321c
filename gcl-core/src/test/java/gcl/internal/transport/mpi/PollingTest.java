package gcl.internal.transport.mpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.error.CommunicationException;
import gcl.internal.settings.Setting;
import gcl.internal.settings.Settings;
import gcl.internal.transport.WaitTimeout;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class PollingTest {
  @Test
  void aCallThatBlocksInsideMpiMeetsTheTimeOut() {
    Settings settings = Settings.DEFAULTS.with(Setting.TIMEOUT, "0.01", "the test");
    var givenUp = new CompletableFuture<CommunicationException>();
    CommunicationException cause =
        Polling.blocking(
            new WaitTimeout(3, settings, Duration.ZERO),
            "MPI_Comm_create_group",
            givenUp::join,
            givenUp::complete);
    assertThat(cause).hasMessageContainingAll("rank 3 waited", "in MPI_Comm_create_group");
  }

  @Test
  void byDefaultAWaitWarnsAfterAMinuteAndFailsAfterAnHour() {
    var timeout = new WaitTimeout(3, Settings.DEFAULTS, Duration.ZERO);
    long slow = Duration.ofMinutes(59).toNanos();
    assertThat(timeout.isOverdue(Duration.ofSeconds(59).toNanos())).isFalse();
    assertThat(timeout.isOverdue(slow)).isTrue();
    timeout.complain(slow, "a test's pretence");
    long stuck = Duration.ofMinutes(61).toNanos();
    assertThat(timeout.isOverdue(stuck)).isTrue();
    assertThatThrownBy(() -> timeout.complain(stuck, "a test's pretence"))
        .isInstanceOf(CommunicationException.class);
  }

  @Test
  void withNoTimeOutAWaitOfAWeekOnlyWarns() {
    Settings settings = Settings.DEFAULTS.with(Setting.TIMEOUT, "never", "the test");
    var timeout = new WaitTimeout(3, settings, Duration.ZERO);
    long week = Duration.ofDays(7).toNanos();
    assertThat(timeout.isOverdue(week)).isTrue();
    timeout.complain(week, "a test's pretence");
    assertThat(timeout.isOverdue(2 * week - 1)).isFalse();
  }
}
