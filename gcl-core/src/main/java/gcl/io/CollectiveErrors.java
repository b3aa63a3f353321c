package gcl.io;

import gcl.comm.Codec;
import gcl.comm.Communicator;
import gcl.error.FileException;
import gcl.internal.runtime.Agreement;
import java.io.IOException;
import java.nio.channels.ClosedChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Makes what fails on one rank fail on all. A rank holds its failure back until the ranks settle,
 * so that none leaves the others waiting.
 */
final class CollectiveErrors {
  /** Work of one rank, with no collective call in it. */
  interface Step {
    void run() throws IOException;
  }

  /** Such work, with a result. */
  interface Task<T> {
    T call() throws IOException;
  }

  private enum Kind {
    BAD_INPUT,
    MISUSE,
    SYSTEM
  }

  private final Communicator comm;
  private final String heading;

  /** The name of the failure's kind, a space, and its words. */
  private String complaint = "";

  private @Nullable Throwable own;

  /** Has all messages begin "cannot {@code purpose}: ". */
  CollectiveErrors(Communicator comm, String purpose) {
    this.comm = comm;
    this.heading = "cannot " + purpose + ": ";
  }

  /** Does a step on this rank, unless an earlier one has failed. Local. */
  void attempt(Step step) {
    if (own != null) {
      return;
    }
    try {
      step.run();
    } catch (IllegalArgumentException e) {
      note(Kind.BAD_INPUT, e, String.valueOf(e.getMessage()));
    } catch (IllegalStateException e) {
      note(Kind.MISUSE, e, String.valueOf(e.getMessage()));
    } catch (NoSuchFileException e) {
      note(Kind.BAD_INPUT, e, missing());
    } catch (AccessDeniedException e) {
      note(Kind.BAD_INPUT, e, "permission is denied; change its rights or its folder's");
    } catch (ClosedChannelException e) {
      note(
          Kind.SYSTEM,
          e,
          "rank %d was interrupted, which closed the file; open it again".formatted(comm.rank()));
    } catch (IOException e) {
      note(Kind.SYSTEM, e, systemFailure(e));
    }
  }

  /**
   * Does a step, and returns the complaint that {@link #failure} takes, or an empty one. Any thread
   * may call this.
   */
  String complaintOf(Step step) {
    var errors = new CollectiveErrors(comm, "");
    try {
      errors.attempt(step);
    } catch (RuntimeException | Error e) {
      errors.note(Kind.SYSTEM, e, "rank %d has failed with %s".formatted(comm.rank(), e));
    }
    return errors.complaint;
  }

  /** Throws the lowest failed rank's failure on every rank, if there is one. */
  void settle() {
    Agreement.settle(comm, own == null ? Optional.empty() : Optional.of(complaint), this::failure);
  }

  /** Has every rank do a step, and settles. */
  void onAll(Step step) {
    attempt(step);
    settle();
  }

  /** Has every rank work out its own result, and settles. */
  <T> T fromEach(Task<T> task) {
    List<T> result = new ArrayList<>();
    onAll(() -> result.add(task.call()));
    return result.getFirst();
  }

  /** Has rank 0 do a step, and settles. */
  void onFirst(Step step) {
    onAll(comm.rank() == 0 ? step : () -> {});
  }

  /** Returns rank 0's result on every rank. The others pass {@code blank} in its place. */
  <T> T fromFirst(Task<T> task, T blank, Codec<T> codec) {
    return comm.broadcast(0, fromEach(comm.rank() == 0 ? task : () -> blank), codec);
  }

  private void note(Kind kind, Throwable failure, String words) {
    own = failure;
    complaint = kind.name() + " " + words;
  }

  /** Returns the exception for some rank's complaint. */
  RuntimeException failure(String lowest) {
    int space = lowest.indexOf(' ');
    String message = heading + lowest.substring(space + 1);
    RuntimeException thrown =
        switch (Kind.valueOf(lowest.substring(0, space))) {
          case BAD_INPUT -> new IllegalArgumentException(message);
          case MISUSE -> new IllegalStateException(message);
          case SYSTEM -> new FileException(message);
        };
    thrown.initCause(own);
    own = null;
    return thrown;
  }

  /** Rank 0 is the first to touch any file, so what the others miss is hidden from them. */
  private String missing() {
    return comm.rank() == 0
        ? "there is no such file; check the path"
        : "rank %d on %s cannot see it; use a file system that all ranks share"
            .formatted(comm.rank(), comm.host());
  }

  private String systemFailure(IOException e) {
    String reason = e instanceof FileSystemException named ? named.getReason() : e.getMessage();
    return "\"%s\" on rank %d; check the disk's free space, your quota and ulimit -f"
        .formatted(Objects.requireNonNullElse(reason, e.toString()), comm.rank());
  }
}
