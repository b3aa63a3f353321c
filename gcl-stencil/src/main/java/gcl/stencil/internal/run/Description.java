package gcl.stencil.internal.run;

import static java.util.stream.Collectors.joining;

import gcl.grid.GridField;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.analysis.IterationDomain;
import gcl.stencil.internal.cpu.CpuKernel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes what {@code describe()} returns. */
final class Description {
  /** Ends the complaint of ranks that disagree. */
  static final String REMEDY =
      "use the same fields and offsets on all ranks, and give within() the same global box on each";

  private Description() {}

  static String of(Version version) {
    Footprint footprint = version.footprint;
    List<String> lines = new ArrayList<>();
    lines.add(
        "the stencil of %s covers %s%s"
            .formatted(
                version.source.position(),
                version.domain.box(),
                version.source.sweep().map(sweep -> ", sweeping " + sweep).orElse("")));
    lines.add("writes: " + list(footprint.written().stream().map(Description::name)));
    lines.add(
        "reads: "
            + list(
                footprint.reach().entrySet().stream()
                    .map(
                        read ->
                            name(read.getKey())
                                + (footprint.readsByOffsets(read.getKey())
                                    ? " to offsets " + read.getValue()
                                    : " at other indices"))));
    lines.add("exchanges: " + exchange(footprint.ghosts()));
    lines.add(
        "for each cell: %d operation%s, %d bytes"
            .formatted(
                version.operations, version.operations == 1 ? "" : "s", version.bytesPerCell()));
    if (version.onDevice.isPresent()) {
      lines.add("code: " + version.onDevice.get().describe());
    } else {
      lines.add("code: " + code(version));
      lines.add("threads: " + new ThreadCount(version).forCells(version.domain.owned().cells()));
    }
    return String.join("\n  ", lines);
  }

  /** Returns what all ranks must have alike. A flag may switch a stencil off on some of them. */
  static Stream<String> facts(Stage stage) {
    Version version = stage.version();
    List<String> facts = new ArrayList<>();
    if (!version.source.limit().equals(IterationDomain.EVERYWHERE)
        && !version.uniforms.pinsChangingTest()) {
      facts.add("a stencil within " + version.domain.box());
    }
    if (!stage.ghosts().isEmpty()) {
      facts.add("a stencil that exchanges " + exchange(stage.ghosts()));
    }
    return facts.stream();
  }

  static String exchange(Map<GridField, GhostNeed> ghosts) {
    return list(
        ghosts.entrySet().stream().map(need -> name(need.getKey()) + " " + need.getValue()));
  }

  static String name(GridField field) {
    return "\"" + field.name() + "\"";
  }

  /** Names the code of the largest region first, and leaves out the thin ones at its edges. */
  private static String code(Version version) {
    long most = version.kernels.stream().mapToLong(CpuKernel::cells).max().orElse(0);
    return list(
        version.kernels.stream()
            .filter(kernel -> kernel.cells() >= most / 10.0)
            .sorted(Comparator.comparingLong(CpuKernel::cells).reversed())
            .map(CpuKernel::describe)
            .distinct());
  }

  private static String list(Stream<String> items) {
    String text = items.collect(joining("; "));
    return text.isEmpty() ? "nothing" : text;
  }
}
