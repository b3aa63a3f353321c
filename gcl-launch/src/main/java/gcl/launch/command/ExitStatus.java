package gcl.launch.command;

import gcl.internal.os.Failure;

/** How a command ended. */
public enum ExitStatus {
  SUCCESS(0),
  WRONG_RESULT(Failure.WRONG_RESULT),
  BAD_INPUT(Failure.BAD_INPUT),
  FAILURE(Failure.WHILE_RUNNING);

  private final int code;

  ExitStatus(int code) {
    this.code = code;
  }

  /** Returns the number that the shell sees. */
  public int code() {
    return code;
  }

  /** Reads another process's exit code. One that is not ours, such as a signal's, is a failure. */
  public static ExitStatus of(int code) {
    for (ExitStatus status : values()) {
      if (status.code == code) {
        return status;
      }
    }
    return FAILURE;
  }
}
