package gcl.io;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import gcl.error.FileException;
import gcl.internal.os.Destination;
import gcl.io.CollectiveErrors.Step;

/** Has all ranks fill the draft of a {@link Destination}, which then replaces the old file. */
final class Replacement {
  private Replacement() {}

  /**
   * Opens a file that has been claimed as a draft, has {@code filling} write it, and gives it its
   * name. It stays open. Collective.
   *
   * @param filling fails, if it does, through the file's verdict
   * @param beforeRenaming is done by rank 0, once the draft is whole
   */
  static void replace(JointFile file, Runnable filling, Step beforeRenaming) {
    try {
      file.open(file.newDraft(), READ, WRITE);
      filling.run();
      file.verdict.onAll(file::force);
      file.verdict.onFirst(
          () -> {
            beforeRenaming.run();
            file.destination().publishDraft();
          });
    } catch (IllegalArgumentException | IllegalStateException | FileException e) {
      file.close();
      file.comm.barrier(); // or a rank's exception could end the job before the draft is gone
      throw e;
    }
  }
}
