package gcl.programs.commtest;

import java.util.Locale;

/** The two ways to exchange halos, under the names that the C++ CommTest gives them. */
enum Scheme {
  /** The library's. */
  GCL,
  /** The plain reference. */
  FORTRAN;

  /** Returns the name in files and in JSON. */
  String key() {
    return name().toLowerCase(Locale.ROOT);
  }
}
