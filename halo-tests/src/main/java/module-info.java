import org.jspecify.annotations.NullMarked;

/** The commands of {@code gcl} that check and time the library. */
@NullMarked
module gcl.programs {
  requires gcl.launch;
  requires static org.jspecify;
}
