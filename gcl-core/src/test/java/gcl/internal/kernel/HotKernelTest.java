package gcl.internal.kernel;

import static org.assertj.core.api.Assertions.assertThat;

import gcl.Processes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedMethod;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Has a new JVM run each kind of kernel, with the JIT in step with the program, and reads from the
 * flight recorder what became of them. It counts, and times nothing.
 */
@Tag("long")
class HotKernelTest {
  /** The method that holds each kernel's inner loop. */
  private static final Map<String, String> LOOPS =
      Map.of(
          "ShortRowKernel",
          "copyPlane",
          "DoubleArrayKernel",
          "copyPlane",
          "LongRowKernel",
          "copyRows",
          "ListLoop",
          "plane",
          "FillLoop",
          "run");

  private static final int OPTIMISED = 4;

  @TempDir Path folder;

  @Test
  void everyLoopIsOptimisedWholeAndAllocatesNothing() throws IOException {
    assertThat(faults()).isEmpty();
  }

  @Test
  @Tag("slow")
  void eachKindOfFaultIsSeen() throws IOException {
    assertThat(faults("-XX:TieredStopAtLevel=1")).contains("ListLoop is not optimised");
    assertThat(faults("-XX:CompileCommand=dontinline,*::copyWord"))
        .contains("ShortRowKernel calls copyWord");
    assertThat(faults("-XX:-DoEscapeAnalysis")).contains("the steps allocate");
  }

  private Set<String> faults(String... flags) throws IOException {
    Path recording = folder.resolve("jit.jfr");
    var words =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xbatch",
                "--enable-native-access=ALL-UNNAMED"));
    words.addAll(List.of(flags));
    words.addAll(
        List.of(
            "-cp",
            System.getProperty("java.class.path"),
            HotKernels.class.getName(),
            recording.toString()));
    Processes.Exit exit = Processes.run(Processes.builder(words));
    assertThat(exit.status()).as(exit.err()).isZero();
    Set<String> faults = faults(RecordingFile.readAllEvents(recording));
    if (!exit.out().lines().toList().contains("0 bytes")) {
      faults.add("the steps allocate");
    }
    return faults;
  }

  private static Set<String> faults(List<RecordedEvent> events) {
    // A template is loaded many times, and each copy has to pass.
    Map<String, RecordedEvent> lastCompilation = new HashMap<>();
    ofType(events, "jdk.Compilation")
        .filter(event -> !event.getBoolean("isOsr"))
        .sorted(Comparator.comparingInt(HotKernelTest::id))
        .forEach(
            event -> {
              RecordedMethod method = event.getValue("method");
              if (method.getName().equals(LOOPS.get(kernel(method.getType().getName())))) {
                lastCompilation.put(method.getType().getName(), event);
              }
            });
    Set<String> faults = new TreeSet<>();
    LOOPS.keySet().stream()
        .filter(
            name -> lastCompilation.keySet().stream().noneMatch(type -> kernel(type).equals(name)))
        .forEach(name -> faults.add(name + " has not run"));
    lastCompilation.forEach(
        (type, compilation) -> {
          if (compilation.getInt("compileLevel") != OPTIMISED
              || !compilation.getBoolean("succeded")) {
            faults.add(kernel(type) + " is not optimised");
          }
          ofType(events, "jdk.Deoptimization")
              .filter(event -> id(event) == id(compilation))
              .forEach(_ -> faults.add(kernel(type) + " has lost its code"));
          ofType(events, "jdk.CompilerInlining")
              .filter(event -> id(event) == id(compilation) && !event.getBoolean("succeeded"))
              .map(event -> event.getString("callee.name"))
              .filter(callee -> !callee.endsWith("Exception"))
              .forEach(callee -> faults.add(kernel(type) + " calls " + callee));
        });
    return faults;
  }

  private static Stream<RecordedEvent> ofType(List<RecordedEvent> events, String type) {
    return events.stream().filter(event -> event.getEventType().getName().equals(type));
  }

  private static int id(RecordedEvent event) {
    return event.getInt("compileId");
  }

  private static String kernel(String type) {
    return type.replaceFirst("^gcl\\.internal\\.kernel\\.(\\w+).*", "$1");
  }
}
