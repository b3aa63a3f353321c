package gcl.programs.bench;

import gcl.comm.Communicator;
import gcl.internal.os.FileKind;
import gcl.launch.command.ExitStatus;
import gcl.launch.flags.Arguments;
import gcl.launch.output.Json;
import gcl.launch.output.JsonFile;
import gcl.launch.output.OutputFile;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The files that {@code --json} and {@code --svg} name. One rank publishes. */
public record ResultFiles(Optional<JsonFile> jsonFile, Optional<OutputFile> chartFile) {
  /** Checks the paths. Call it first, so that a bad path does not waste a run. */
  public static ResultFiles of(Arguments arguments) {
    return new ResultFiles(
        JsonFile.of(arguments), OutputFile.of(arguments, Chart.FLAG, FileKind.SVG));
  }

  /** Prints the text, and writes the JSON if that is asked for. */
  public void publish(String text, Json json) {
    System.out.print(text);
    jsonFile.ifPresent(file -> file.write(json));
  }

  /** Does the same for a benchmark that takes {@link Chart#FLAG}. */
  public void publish(String text, Json json, Supplier<String> chart) {
    publish(text, json);
    chartFile.ifPresent(file -> file.write(chart.get()));
  }

  /** Has rank 0 publish, and names the {@code wrong} transfers, which all ranks know. */
  public ExitStatus publishChecked(
      Communicator comm, String text, Json json, Supplier<String> chart, List<String> wrong) {
    if (comm.rank() == 0) {
      publish(text, json.put("data_right", wrong.isEmpty()), chart);
      wrong.forEach(transfer -> System.err.println("gcl: wrong data after the " + transfer));
    }
    return wrong.isEmpty() ? ExitStatus.SUCCESS : ExitStatus.WRONG_RESULT;
  }
}
