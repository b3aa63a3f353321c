package gcl.io;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.grid.Grid;
import gcl.grid.GridField;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The work of a call is counted in its thread's processor time, which others' load hardly moves.
 */
@Tag("slow")
class ManyFieldsTest {
  private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();

  @TempDir Path folder;

  /** Ten times the work is linear. A search of all variables for each field gives 40 or more. */
  @Test
  void theWorkIsLinearInTheNumberOfFields() {
    work(2_000); // for the compiler
    Map<String, Long> few = work(1_000);
    Map<String, Long> many = work(10_000);
    many.forEach((call, nanos) -> assertThat(nanos).as(call).isLessThan(25 * few.get(call)));
  }

  private Map<String, Long> work(int count) {
    Map<String, Long> work = new LinkedHashMap<>();
    Path state = folder.resolve("state-" + count);
    Path output = folder.resolve("out-" + count);
    Jobs.onGrid(
        1,
        Grid.of(3, 2),
        grid -> {
          GridField[] fields =
              IntStream.range(0, count)
                  .mapToObj(n -> grid.doubles("tracer_%05d".formatted(n)))
                  .toArray(GridField[]::new);
          Checkpoint.write(state, Metadata.NONE, fields);
          try (NetcdfWriter out = NetcdfWriter.to(output).fields(fields).create();
              Checkpoint saved = Checkpoint.open(grid.communicator(), state)) {
            work.put("append", least(() -> out.append((double) out.records())));
            work.put("restore", least(() -> saved.restore(fields)));
          }
          try (NetcdfReader in = NetcdfReader.open(grid.communicator(), output)) {
            Runnable readAll =
                () -> {
                  for (GridField field : fields) {
                    in.variable(field.name()).at("time", 1).readInto(field);
                  }
                };
            work.put("readInto", least(readAll));
          }
        });
    return work;
  }

  private static long least(Runnable call) {
    return LongStream.range(0, 3)
        .map(
            _ -> {
              long before = THREADS.getCurrentThreadCpuTime();
              call.run();
              return THREADS.getCurrentThreadCpuTime() - before;
            })
        .min()
        .orElseThrow();
  }
}
