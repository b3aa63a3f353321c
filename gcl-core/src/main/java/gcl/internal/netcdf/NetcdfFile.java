package gcl.internal.netcdf;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * What one rank reads from a NetCDF file of any format. Its methods are local. Where the file is at
 * fault they throw {@link IllegalArgumentException}, with a cause that calls the file "it".
 */
public interface NetcdfFile {
  /** Returns the dimensions, the attributes, and the variables of numbers or text. */
  Header header();

  /** Returns a variable, or throws with the reason why there is none of that name to read. */
  default Variable variable(String name) {
    return header().require(name);
  }

  /** Returns the attributes of a group, or throws if there is no such group. */
  default List<Attribute> attributesOfGroup(String group) {
    throw new IllegalArgumentException(
        "it has no groups; call metadata() for the file's own attributes");
  }

  /** Returns the text at any indices of a variable of strings, or nothing for one of characters. */
  default Optional<Function<long[], String>> strings(Variable variable) throws IOException {
    return Optional.empty();
  }

  /** Returns the values of a variable of numbers or characters, of which none is read yet. */
  Chunks chunks(Variable variable) throws IOException;
}
