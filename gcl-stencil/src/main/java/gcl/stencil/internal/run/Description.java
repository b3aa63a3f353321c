package gcl.stencil.internal.run;

import static java.util.stream.Collectors.joining;

import gcl.grid.GridField;
import gcl.stencil.internal.analysis.Footprint;
import gcl.stencil.internal.analysis.GhostNeed;
import gcl.stencil.internal.cpu.Kernel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Writes what {@code describe()} returns. */
final class Description {
  /** Ends the complaint of ranks that disagree. */
  static final String REMEDY = "give all ranks the same offsets, limits and fields";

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
        "for each cell: %d operations, %d bytes"
            .formatted(version.operations, version.bytesPerCell()));
    lines.add(
        "code: "
            + list(
                version.kernels.stream()
                    .filter(kernel -> kernel.hasCells() || version.domain.owned().isEmpty())
                    .map(Kernel::describe)
                    .distinct()));
    lines.add("threads: " + new Threads(version).forCells(version.domain.owned().cells()));
    return String.join("\n  ", lines);
  }

  static String exchange(Map<GridField, GhostNeed> ghosts) {
    return list(
        ghosts.entrySet().stream().map(need -> name(need.getKey()) + " " + need.getValue()));
  }

  static String name(GridField field) {
    return "\"" + field.name() + "\"";
  }

  private static String list(Stream<String> items) {
    String text = items.collect(joining("; "));
    return text.isEmpty() ? "nothing" : text;
  }
}
