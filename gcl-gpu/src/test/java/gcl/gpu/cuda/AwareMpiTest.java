package gcl.gpu.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AwareMpiTest {
  @ParameterizedTest
  @ValueSource(strings = {"MPICH_RDMA_ENABLED_CUDA", "MPICH_GPU_SUPPORT_ENABLED", "MV2_USE_CUDA"})
  void aSwitchCountsUnlessTheLibrarySaysNo(String name) {
    assertThat(AwareMpi.decide(Map.of(name, "1"), Optional.empty())).isTrue();
    assertThat(AwareMpi.decide(Map.of(name, "1"), Optional.of(false))).isFalse();
    assertThat(AwareMpi.decide(Map.of(name, "0"), Optional.of(true))).isFalse();
  }

  @Test
  void withNoSwitchTheLibraryDecides() {
    assertThat(AwareMpi.decide(Map.of(), Optional.of(true))).isTrue();
    assertThat(AwareMpi.decide(Map.of(), Optional.empty())).isFalse();
  }
}
