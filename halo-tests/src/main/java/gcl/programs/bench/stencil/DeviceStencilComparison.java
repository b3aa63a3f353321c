package gcl.programs.bench.stencil;

import gcl.World;
import gcl.geometry.Box;
import gcl.global.Global;
import gcl.grid.Device;
import gcl.grid.DeviceField;
import gcl.grid.DeviceKernel;
import gcl.grid.DoubleField;
import gcl.grid.Grid;
import gcl.launch.command.ExitStatus;
import gcl.launch.output.Json;
import gcl.memory.ScalarType;
import gcl.programs.KernelSource;
import gcl.programs.Statistics;
import gcl.programs.StepTimer;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.ResultTable.Row;
import gcl.programs.bench.solver.Heat;
import gcl.stencil.Stencil;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * {@code gcl bench stencil --device}: the generated heat kernel beside {@code heat.cl}, a plain
 * copy of as many bytes, and an exact sum, on one rank.
 *
 * @param cells the length of the cube's edge, unless that is to suit the device
 * @param seconds the length of a turn
 */
record DeviceStencilComparison(OptionalInt cells, int rounds, double seconds, ResultFiles files) {
  /** The fields of either are far larger than the device's cache. */
  private static final int CELLS_ON_A_GPU = 384;

  private static final int CELLS_ON_A_CPU = 256;

  /** So many steps share one wait for the device. */
  private static final int BATCH = 4;

  private static final String GENERATED = "generated";
  private static final String BY_HAND = "by_hand";
  private static final String COPY = "copy";
  private static final String SUM = "sum";

  ExitStatus run() {
    var sameBits = new AtomicBoolean();
    World.run(
        1,
        comm -> {
          try (Grid any = Grid.of(1).accelerated().open(comm)) {
            Device device = any.device().orElseThrow();
            int n =
                cells.orElse(device.name().endsWith("(a CPU)") ? CELLS_ON_A_CPU : CELLS_ON_A_GPU);
            try (Grid grid = Grid.of(n, n, n).halo(1).accelerated().open(comm)) {
              sameBits.set(measure(grid, device));
            }
          }
        });
    return sameBits.get() ? ExitStatus.SUCCESS : ExitStatus.WRONG_RESULT;
  }

  private boolean measure(Grid grid, Device device) {
    DoubleField u = grid.doubles("u");
    DoubleField next = grid.doubles("next");
    DoubleField twin = grid.doubles("twin");
    Stencil.of((i, j, k) -> u.set(i, j, k, 1.0 / (5 + i + 3 * j + k * k))).run(u.allocated());
    Stencil generated = Stencil.of(Heat.body(u, next));
    DeviceKernel byHand = device.load(KernelSource.of(device, getClass(), "heat"), "heat");
    byHand.launch(grid.owned(), u, twin, u.layout());
    generated.run(grid.owned());
    boolean sameBits =
        Stencil.max((i, j, k) -> Math.abs(next.get(i, j, k) - twin.get(i, j, k))).run() == 0;
    twin.close();

    DeviceField from = grid.field("from").halo(0).on(device, ScalarType.DOUBLE);
    DeviceField to = grid.field("to").halo(0).on(device, ScalarType.DOUBLE);
    Row row =
        time(
            Map.of(
                GENERATED, () -> generated.run(grid.owned()),
                BY_HAND, () -> byHand.launch(grid.owned(), u, next, u.layout()),
                COPY, () -> to.copyFrom(from),
                SUM, () -> Global.sum(u)),
            device,
            new StepTimer(grid.communicator()));
    publish(row, device, grid.owned(), sameBits);
    return sameBits;
  }

  /** The variants take turns, after a round in which the driver may compile. */
  private Row time(Map<String, Runnable> steps, Device device, StepTimer timer) {
    var row = new Row();
    for (int round = -1; round < rounds; round++) {
      Map<String, Double> micros = new HashMap<>();
      for (String name : List.of(GENERATED, BY_HAND, COPY, SUM)) {
        Runnable step = Objects.requireNonNull(steps.get(name));
        Runnable batch =
            () -> {
              IntStream.range(0, BATCH).forEach(_ -> step.run());
              device.finish();
            };
        micros.put(name, timer.batchedMicros(batch, seconds) / BATCH);
      }
      if (round >= 0) {
        row.add(micros);
      }
    }
    return row;
  }

  private void publish(Row row, Device device, Box box, boolean sameBits) {
    Statistics speed = row.ratio(BY_HAND, GENERATED);
    double ofCopy = row.ratio(COPY, GENERATED).median();
    String text =
        String.format(
            Locale.ROOT,
            """
            %s, %d x %2$d x %2$d doubles. Times are in microseconds.
            generated heat        %12.1f   %s
            hand-written heat     %12.1f   generated has %.2f of its speed (%.2f to %.2f)
            copy of one field     %12.1f   generated has %.2f of its bandwidth
            exact sum of a field  %12.1f
            """,
            device,
            box.x1(),
            row.median(GENERATED),
            sameBits ? "same bits" : "wrong bits",
            row.median(BY_HAND),
            speed.median(),
            speed.min(),
            speed.max(),
            row.median(COPY),
            ofCopy,
            row.median(SUM));
    Json json = new Json().put("device", device.toString()).put("cells", box.cells());
    Stream.of(GENERATED, BY_HAND, COPY, SUM)
        .forEach(name -> json.put(name + "_us", row.median(name)));
    files.publish(
        text,
        json.put("speed", speed.median()).put("share_of_copy", ofCopy).put("same_bits", sameBits));
  }
}
