package gcl.halo;

import static gcl.geometry.Axis.X;
import static gcl.geometry.Axis.Y;
import static gcl.geometry.Axis.Z;
import static org.assertj.core.api.Assertions.assertThat;

import gcl.geometry.Halo;
import gcl.internal.plan.GhostSpec;
import org.junit.jupiter.api.Test;

class GhostsTest {
  private final Halo lopsided = new Halo(3, 3, 0, 2, 1, 0);

  @Test
  void ghostsAreNarrowedOneWayAtATime() {
    assertThat(Ghosts.ALL.widths(lopsided)).isEqualTo(lopsided);
    assertThat(Ghosts.ALL.lines(2).widths(lopsided)).isEqualTo(new Halo(2, 2, 0, 2, 2, 0));
    assertThat(Ghosts.ALL.lines(Halo.of(1)).widths(lopsided)).isEqualTo(Halo.of(1));
    assertThat(Ghosts.ALL.along(Y, Z).widths(lopsided)).isEqualTo(new Halo(0, 0, 0, 2, 1, 0));
    assertThat(Ghosts.ALL.levels(Z, 2, 5).window()).isEqualTo(GhostSpec.EVERYWHERE.with(Z, 2, 5));
    assertThat(Ghosts.ALL.along(X).corners()).isTrue();
    assertThat(Ghosts.FACES.lines(1).corners()).isFalse();
  }
}
