package gcl.programs.bench.stencil;

import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.ProgressLine;
import gcl.programs.DeviceChoice;
import gcl.programs.bench.CBuilder;
import gcl.programs.bench.Comparison;
import gcl.programs.bench.ResultFiles;
import gcl.programs.bench.solver.HeatComparison;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code gcl bench stencil}: five kernels on one core, and the whole of Heat3D, beside C. */
public final class StencilCommand extends AbstractCommand {
  /** Creates the command. */
  public StencilCommand() {
    super("bench stencil", "times stencils beside vectorised C; on a device, heat alone");
  }

  @Override
  public List<Flag> flags() {
    return StencilOptions.FLAGS;
  }

  @Override
  public boolean heedsDevice() {
    return true;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    var options = new StencilOptions(invocation);
    var files = ResultFiles.of(invocation.arguments());
    if (DeviceChoice.read().onDevice()) {
      StencilOptions.requireOnlyDeviceFlags(invocation.arguments());
      return invocation.inProcesses(
          1,
          new DeviceStencilComparison(options.size, options.rounds, options.seconds, files)::run);
    }
    HeatComparison.prepare(invocation);
    return invocation.inProcesses(
        options.heat.ranks(),
        () -> {
          try {
            return options.jvms > 1
                ? inFreshJvms(invocation, options, files)
                : inThisJvm(options, files);
          } catch (IOException e) {
            throw new UncheckedIOException("the benchmark cannot run", e);
          }
        });
  }

  private static ExitStatus inFreshJvms(
      Invocation invocation, StencilOptions options, ResultFiles files) throws IOException {
    var words = new ArrayList<>(invocation.name());
    words.addAll(
        invocation.arguments().without(StencilOptions.JVMS).without(CommonFlags.JSON).words());
    words.add(StencilOptions.JVMS + "=1"); // or a profile's default would have it start more
    return new FreshJvms(options.jvms, words, options.rows()).run(files);
  }

  private static ExitStatus inThisJvm(StencilOptions options, ResultFiles files)
      throws IOException {
    Map<String, Comparison> rows = new LinkedHashMap<>();
    try (var builder = new CBuilder();
        var progress = ProgressLine.of(0)) {
      var comparison = new KernelComparison(builder, options.rounds, options.seconds);
      for (KernelWorkload kernel : options.kernels) {
        progress.show("kernels", rows.size(), options.kernels.size());
        rows.put(kernel.name(), comparison.run(kernel));
      }
      if (!options.steppings.isEmpty()) {
        options
            .heat
            .run(builder, options.steppings)
            .forEach((stepping, result) -> rows.put(StencilOptions.row(stepping), result));
      }
    }
    var report = new StencilReport(rows);
    files.publish(report.text(), report.json());
    return report.status();
  }
}
