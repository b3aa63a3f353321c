package gcl.launch.command;

import gcl.launch.flags.Flag;
import java.util.List;

/**
 * A command with a fixed name and summary. Every start of {@code gcl} creates every command, so one
 * whose flags would load many classes passes none here, and overrides {@link #flags}.
 */
public abstract class AbstractCommand implements Command {
  private final String name;
  private final String summary;
  private final List<Flag> flags;

  /** Takes what {@link #name}, {@link #summary} and {@link #flags} return. */
  protected AbstractCommand(String name, String summary, Flag... flags) {
    this.name = name;
    this.summary = summary;
    this.flags = List.of(flags);
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public final String summary() {
    return summary;
  }

  @Override
  public List<Flag> flags() {
    return flags;
  }
}
