package gcl.programs.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A C program that was compiled for speed and for Java's rounding, and what the compiler says of
 * its hot loops. The source marks each with the comment {@code hot} on the line of its {@code for}.
 *
 * @param vectorBits the least, over the hot loops, of a loop's widest vectors; 0 if the compiler
 *     does not report that it vectorised them all
 */
public record VectorisedProgram(Path path, int vectorBits) {
  /** With traps, which Java has none of, GCC leaves a loop with a flux limiter scalar. */
  private static final List<String> OPTIMISE =
      List.of("-O3", "-march=native", "-ffp-contract=off", "-fno-trapping-math");

  private static final String MARK = "/* hot */";

  /** What follows a file and a line. GCC gives the bytes of a vector, and Clang its doubles. */
  private static final String REMARK =
      ":[0-9]+: .*(?:loop vectorized using (?<bytes>[0-9]+|variable)"
          + "|vectorized loop \\(vectorization width: (?:vscale x )?(?<doubles>[0-9]+))";

  /** What Arm's scalable vectors have at least. */
  private static final int SCALABLE_BITS = 128;

  /**
   * Compiles a source file that may include any header of this package, and reports a scalar loop.
   */
  public static VectorisedProgram build(CBuilder builder, Path source, List<String> flags)
      throws IOException {
    for (String header : List.of("checksum.h", "paced.h", "stopwatch.h")) {
      builder.unpack(VectorisedProgram.class, header);
    }
    var all = new ArrayList<>(OPTIMISE);
    all.addAll(remarkFlags(builder.compilerVersion()));
    all.addAll(flags);
    String remarks = builder.compile(source, all);
    String name = String.valueOf(source.getFileName());
    int bits = vectorBits(name, Files.readAllLines(source), remarks);
    if (bits == 0) {
      System.err.printf(
          "gcl: the compiler does not report that it vectorised every hot loop of %s, so C may be too slow; use an mpicc with a recent GCC or Clang%n",
          name);
    }
    return new VectorisedProgram(CBuilder.programOf(source), bits);
  }

  /** Reads a compiler's remarks on the file of this name and these lines. */
  static int vectorBits(String name, List<String> lines, String remarks) {
    return IntStream.range(0, lines.size())
        .filter(n -> lines.get(n).contains(MARK))
        .map(n -> widest(Pattern.compile(Pattern.quote(name + ":" + (n + 1)) + REMARK), remarks))
        .min()
        .orElse(0);
  }

  /** A loop may have a second remark, on the narrower vectors of its last cells. */
  private static int widest(Pattern remark, String remarks) {
    return remark.matcher(remarks).results().mapToInt(VectorisedProgram::bits).max().orElse(0);
  }

  private static int bits(MatchResult remark) {
    return switch (remark.group("bytes")) {
      case null -> {
        int doubles = Integer.parseInt(remark.group("doubles"));
        yield doubles > 1 ? doubles * Double.SIZE : 0;
      }
      case "variable" -> SCALABLE_BITS;
      case String bytes -> Integer.parseInt(bytes) * Byte.SIZE;
    };
  }

  private static List<String> remarkFlags(String version) {
    if (version.contains("clang")) {
      return List.of("-Rpass=loop-vectorize");
    }
    return version.contains("Free Software") ? List.of("-fopt-info-vec-optimized") : List.of();
  }
}
