package gcl.internal.transport.mpi.foreign;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Has a C compiler compare our constants with each {@code mpi.h}. */
class AbiTest {
  @SuppressWarnings("InlineFormatString")
  private static final String PROGRAM =
      """
      #include <mpi.h>
      #include <stddef.h>
      #include <stdint.h>
      #include <stdio.h>
      #define CHECK(fact) if (!(fact)) puts("not so: " #fact);
      int main(void) {
      #if defined(MPI_ABI_VERSION)
      %s
      #elif defined(OPEN_MPI)
      %s
      #else
      %s
      #endif
        puts("compared");
      }
      """;

  /** Debian's two, and those that GCL_TESTS_MPICC lists with colons between. */
  static Stream<String> compilers() {
    String more = System.getenv().getOrDefault("GCL_TESTS_MPICC", "");
    return Stream.of(("mpicc.openmpi:mpicc.mpich:" + more).split(":"));
  }

  @ParameterizedTest
  @MethodSource("compilers")
  void constantsAndLayoutsAreTheHeaders(String compiler, @TempDir Path folder) throws Exception {
    List<String> symbols = new ArrayList<>();
    ToLongFunction<String> numbered =
        symbol -> {
          symbols.add(symbol);
          return symbols.size() - 1L;
        };
    Files.writeString(
        folder.resolve("abi.c"),
        PROGRAM.formatted(
            checks(Abi.STANDARD, WindowAbi.STANDARD, Long::toString),
            checks(
                Abi.openMpi(numbered),
                WindowAbi.openMpi(numbered),
                index -> "(intptr_t) &" + symbols.get((int) index)),
            checks(Abi.MPICH, WindowAbi.MPICH, Long::toString)));
    try {
      run(folder, compiler, "-o", "abi", "abi.c");
    } catch (IOException e) {
      if ("1".equals(System.getenv("GCL_TESTS_REQUIRE_ALL"))) {
        throw e;
      }
      abort(compiler + " is not installed");
    }
    assertThat(run(folder, folder.resolve("abi").toString())).isEqualTo("compared\n");
  }

  private static String checks(Abi abi, WindowAbi windows, LongFunction<String> handle) {
    Abi.Handles handles = abi.handles();
    List<String> facts =
        new ArrayList<>(
            List.of(
                "(intptr_t) MPI_COMM_WORLD == " + handle.apply(handles.commWorld()),
                "(intptr_t) MPI_COMM_SELF == " + handle.apply(handles.commSelf()),
                "(intptr_t) MPI_COMM_NULL == " + handle.apply(handles.commNull()),
                "(intptr_t) MPI_BYTE == " + handle.apply(handles.byteType()),
                "(intptr_t) MPI_ERRORS_RETURN == " + handle.apply(handles.errorsReturn()),
                "(intptr_t) MPI_INFO_NULL == " + handle.apply(windows.infoNull()),
                "(intptr_t) MPI_SUM == " + handle.apply(windows.sum()),
                "(intptr_t) MPI_REPLACE == " + handle.apply(windows.replace()),
                "(intptr_t) MPI_NO_OP == " + handle.apply(windows.noOp()),
                "(intptr_t) MPI_INT32_T == " + handle.apply(windows.types().int32()),
                "(intptr_t) MPI_INT64_T == " + handle.apply(windows.types().int64()),
                "(intptr_t) MPI_FLOAT == " + handle.apply(windows.types().float32()),
                "(intptr_t) MPI_DOUBLE == " + handle.apply(windows.types().float64()),
                "MPI_MODE_NOCHECK == " + windows.noCheck(),
                "MPI_ANY_SOURCE == " + abi.anySource(),
                "MPI_ANY_TAG == " + abi.anyTag(),
                "MPI_THREAD_SERIALIZED == " + abi.serialized(),
                "MPI_ERR_TRUNCATE == " + abi.truncated(),
                "offsetof(MPI_Status, MPI_SOURCE) == " + abi.sourceOffset(),
                "offsetof(MPI_Status, MPI_TAG) == " + abi.tagOffset(),
                "sizeof(MPI_Status) <= " + Abi.STATUS_BYTES,
                "MPI_MAX_ERROR_STRING <= " + Abi.ERROR_BYTES,
                "sizeof(MPI_Aint) == 8 && sizeof(MPI_Count) == 8 && MPI_SUCCESS == 0"));
    for (String type :
        List.of("Comm", "Datatype", "Errhandler", "Group", "Info", "Op", "Request", "Win")) {
      facts.add("sizeof(MPI_" + type + ") == " + abi.handleBytes());
    }
    return "CHECK(" + String.join(")\nCHECK(", facts) + ")";
  }

  private static String run(Path folder, String... words) throws IOException, InterruptedException {
    Process process =
        new ProcessBuilder(words).directory(folder.toFile()).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.waitFor()).as(output).isZero();
    return output;
  }
}
