package gcl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import gcl.comm.Reduction;
import gcl.error.RankFailedException;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class WorldTest {
  @Test
  void callReturnsTheValueOfRankZero() {
    String result = World.call(5, comm -> comm.rank() + " of " + comm.allReduce(1, Reduction.SUM));

    assertThat(result).isEqualTo("0 of 5");
  }

  @Test
  void callMayReturnNull() {
    Object result = World.call(2, _ -> null);

    assertThat(result).isNull();
  }

  @Test
  void aCheckedExceptionEndsTheJobAndIsItsCause() {
    var missing = new IOException("no namelist");

    assertThatThrownBy(
            () ->
                World.run(
                    3,
                    comm -> {
                      if (comm.rank() == 1) {
                        throw missing;
                      }
                      comm.barrier();
                    }))
        .isInstanceOf(RankFailedException.class)
        .hasMessageStartingWith("rank 1 failed")
        .cause()
        .isSameAs(missing);
  }
}
