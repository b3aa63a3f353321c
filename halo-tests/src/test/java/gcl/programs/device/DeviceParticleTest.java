package gcl.programs.device;

import static gcl.geometry.Axis.X;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import gcl.grid.DeviceMode;
import gcl.particle.DeviceAttribute;
import gcl.particle.ParticleExchange;
import gcl.particle.ParticleProperties;
import gcl.particle.Particles;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("long")
class DeviceParticleTest {
  @ParameterizedTest
  @EnumSource
  void refreshesAndSumsMatchABruteForceSearchInEveryMode(Backend backend) {
    backend.run(
        2,
        Map.of(),
        (comm, device) -> {
          for (DeviceMode mode : DeviceMode.values()) {
            device.use(mode);
            ParticleProperties.check(comm, Optional.of(device), Backend.FULL ? 30 : 5);
          }
        });
  }

  @Test
  void valuesFromBeforeAChangeOfParticlesAreRefused() {
    Backend.CUDA.run(
        1,
        Map.of(),
        (comm, device) -> {
          try (Particles particles = Particles.in(1).periodic(X).open(comm)) {
            DeviceAttribute positions = particles.positions().on(device);
            ParticleExchange halo = ParticleExchange.plan(positions);
            particles.add(1);
            positions.upload();
            particles.findGhosts(1);
            assertThatIllegalStateException()
                .isThrownBy(halo::exchange)
                .withMessageContaining("upload it after findGhosts");
            assertThatIllegalStateException()
                .isThrownBy(positions::download)
                .withMessageContaining("download before they change");
          }
        });
  }
}
