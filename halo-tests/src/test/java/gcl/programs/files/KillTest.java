package gcl.programs.files;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.World;
import gcl.grid.Grid;
import gcl.grid.GridSpec;
import gcl.io.NetcdfWriter;
import java.io.BufferedReader;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A job that does nothing but write is killed again and again, and restarts each time. */
class KillTest {
  private static final GridSpec GRID = Grid.of(41, 23, 11).ranks(0, 1, 1);
  private static final int KILLS = Jobs.FULL ? 50 : 3;
  private static final int STEPS_TO_A_RECORD = 2;

  @TempDir Path folder;

  @Test
  void aCheckpointAlwaysOpens() throws IOException, InterruptedException {
    var random = new Random(50);
    int[] step = {0};
    int whileWriting = 0;
    for (int n = 0; n < KILLS; n++) {
      int begun = step[0];
      Process writer =
          new ProcessBuilder(Jobs.java(KillTest.class, folder.toString(), "" + begun))
              .redirectError(Redirect.INHERIT)
              .start();
      try (BufferedReader out = writer.inputReader()) {
        assertThat(out.readLine()).isEqualTo("saved");
        Thread.sleep(random.nextInt(80));
        assertThat(writer.isAlive()).isTrue();
      } finally {
        writer.destroyForcibly().waitFor();
      }
      on(
          3,
          model -> {
            int saved = model.load(folder.resolve("state.nc"));
            assertThat(saved).isGreaterThanOrEqualTo(begun);
            assertThat(OutputTest.checkLastRecord(model, folder.resolve("out.nc")))
                .isGreaterThan(saved / STEPS_TO_A_RECORD);
            step[0] = saved;
          });
      assertThat(Jobs.namesIn(folder)).hasSizeBetween(2, 3);
      whileWriting += Jobs.namesIn(folder).size() - 2;
    }
    assertThat(whileWriting).as("kills that left a draft").isGreaterThanOrEqualTo(KILLS / 10);
    on(2, model -> model.save(folder.resolve("state.nc"), 0));
    assertThat(Jobs.namesIn(folder)).containsExactly("out.nc", "state.nc");
  }

  /** The writer, which gives up in time if the test has gone. */
  public static void main(String[] args) {
    Path folder = Path.of(args[0]);
    int first = Integer.parseInt(args[1]);
    on(
        2,
        model -> {
          try (var out = NetcdfWriter.to(folder.resolve("out.nc")).fields(model.fields).resume()) {
            for (int step = first; step < first + 2000; step++) {
              if (step % STEPS_TO_A_RECORD == 0) {
                int record = step / STEPS_TO_A_RECORD;
                Values.fill(record, model.fields);
                out.append(record);
              }
              model.save(folder.resolve("state.nc"), step);
              if (step == first && model.grid.communicator().rank() == 0) {
                System.out.println("saved");
              }
            }
          }
        });
  }

  private static void on(int ranks, Consumer<Model> body) {
    World.run(
        ranks,
        comm -> {
          try (var model = new Model(GRID, comm)) {
            body.accept(model);
          }
        });
  }
}
