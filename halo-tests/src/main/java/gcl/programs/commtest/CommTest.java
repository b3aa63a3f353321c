package gcl.programs.commtest;

import gcl.internal.os.Destination;
import gcl.internal.os.Failure;
import gcl.internal.os.FileKind;
import gcl.launch.command.AbstractCommand;
import gcl.launch.command.ExitStatus;
import gcl.launch.command.Invocation;
import gcl.launch.flags.Arguments;
import gcl.launch.flags.CommonFlags;
import gcl.launch.flags.Flag;
import gcl.launch.output.JsonFile;
import gcl.programs.DeviceChoice;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Checks and times halo exchanges, in the place of the C++ program of this name. */
public final class CommTest extends AbstractCommand {
  private final RankRun.Fault fault;
  private final Path picture;

  /** Creates the command. */
  public CommTest() {
    this(RankRun.Fault.NONE, Path.of("commtest-wrong-cells.svg"));
  }

  CommTest(RankRun.Fault fault, Path picture) {
    super("commtest", "checks and times halo exchanges");
    this.fault = fault;
    this.picture = picture;
  }

  /** Returns the cells that its flags ask for, such as {@code 128x112x60}. */
  public static String size(Arguments arguments) {
    Domain domain = Domain.of(arguments);
    return domain.ie() + "x" + domain.je() + "x" + domain.ke();
  }

  @Override
  public List<Flag> flags() {
    return CommTestFlags.ALL;
  }

  @Override
  public ExitStatus run(Invocation invocation) {
    Arguments arguments = invocation.arguments();
    CommTestSetup setup = CommTestSetup.of(arguments, invocation.ranks());
    Optional<JsonFile> json = JsonFile.of(arguments);
    DeviceChoice device = DeviceChoice.read();
    boolean oneHost = invocation.onThreads();
    if (oneHost && !arguments.has(CommonFlags.DRY_RUN)) {
      MemoryEstimate.requireRoomForAll(setup); // before a thread starts for each rank
    }
    return invocation.onRanks(
        setup.ranks(),
        comm -> {
          if (!oneHost) {
            MemoryEstimate.requireRoomOnEachHost(setup, comm);
          }
          return RankRun.run(comm, setup, device, fault)
              .map(results -> report(results, json, !arguments.has(CommTestFlags.NO_PICTURE)))
              .orElse(ExitStatus.SUCCESS);
        });
  }

  private ExitStatus report(CommTestResults results, Optional<JsonFile> json, boolean withPicture) {
    System.out.print(TextReport.of(results));
    json.ifPresent(file -> file.write(JsonReport.of(results)));
    if (results.validated()) {
      return ExitStatus.SUCCESS;
    }
    System.err.println(TextReport.wrongCells(results));
    if (withPicture) {
      draw(results);
    }
    return ExitStatus.WRONG_RESULT;
  }

  private void draw(CommTestResults results) {
    try {
      Destination.write(picture, FileKind.SVG, Picture.of(results));
      System.err.println("They are marked in " + picture.toAbsolutePath());
    } catch (IllegalArgumentException | UncheckedIOException e) {
      // The wrong result is what the exit status must tell.
      System.err.println("Their picture cannot be written: " + Failure.of(e).message());
    }
  }
}
