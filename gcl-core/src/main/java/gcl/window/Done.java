package gcl.window;

/** A transfer that was complete when its call returned. */
enum Done implements Transfer {
  ALREADY;

  @Override
  public boolean test() {
    return true;
  }

  @Override
  public void await() {}
}
