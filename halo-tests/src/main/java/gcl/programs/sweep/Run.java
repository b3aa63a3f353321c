package gcl.programs.sweep;

import gcl.grid.DeviceMode;
import java.nio.file.Path;
import java.util.List;

/**
 * One mode on one number of ranks.
 *
 * @param words all that follows {@code gcl}
 * @param output gets what it prints
 * @param results where it writes its JSON, if it has any
 */
record Run(DeviceMode mode, int ranks, List<String> words, Path output, Path results) {
  @Override
  public String toString() {
    return mode + " on " + ranks + (ranks == 1 ? " rank" : " ranks");
  }
}
