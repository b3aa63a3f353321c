package gcl.launch;

import gcl.launch.command.ExitStatus;
import java.util.List;

/**
 * The short runs from which {@code bin/gcl} has Java record its ahead-of-time cache of the classes
 * that they load. A cache is made from one process, so this does both.
 */
final class Training {
  private static final List<String> RUNS =
      List.of(
          "commtest --options=none --nprocx=2 --l2dim --ke=2 --ntracer-perHandler=2",
          "md --options=none -e -x 8 -y 8 -z 8 -i 2 -N 20");

  private Training() {}

  public static void main(String[] args) {
    for (String run : RUNS) {
      ExitStatus status = Main.run(Commands.installed().all(), List.of(run.split(" ", -1)));
      if (status != ExitStatus.SUCCESS) {
        System.exit(status.code());
      }
    }
  }
}
