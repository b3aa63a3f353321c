package gcl.programs.bench.window;

import gcl.comm.Communicator;
import gcl.internal.os.FileKind;
import gcl.launch.command.ExitStatus;
import gcl.launch.flags.Arguments;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.launch.output.OutputFile;
import gcl.programs.bench.Chart;
import java.util.List;
import java.util.Optional;

/** Where a benchmark's results go. */
record Outputs(Optional<JsonFile> jsonFile, Optional<OutputFile> chartFile) {
  static Outputs of(Arguments arguments) {
    return new Outputs(JsonFile.of(arguments), OutputFile.of(arguments, Chart.FLAG, FileKind.SVG));
  }

  /** Has rank 0 print and write, and returns the verdict on the {@code faults} that all know. */
  ExitStatus publish(Communicator comm, String text, Json json, String chart, List<String> faults) {
    if (comm.rank() == 0) {
      System.out.print(text);
      jsonFile.ifPresent(file -> file.write(json.put("data_right", faults.isEmpty())));
      chartFile.ifPresent(file -> file.write(chart));
      faults.forEach(fault -> System.err.println("gcl: wrong data after the " + fault));
    }
    return faults.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.WRONG_RESULT;
  }
}
