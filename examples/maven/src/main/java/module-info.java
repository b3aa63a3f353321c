/** A project that stays on the class path deletes this file. */
module org.example.solver {
  requires gcl.core;
}
