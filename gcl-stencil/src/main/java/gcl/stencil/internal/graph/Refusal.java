package gcl.stencil.internal.graph;

/** Says why a body cannot be a stencil. */
public final class Refusal extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /**
   * Makes the error.
   *
   * @param position the file and line
   * @param causeAndRemedy completes "the stencil ..."
   */
  public Refusal(String position, String causeAndRemedy) {
    super(position + ": the stencil " + causeAndRemedy);
  }
}
