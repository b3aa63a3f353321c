package gcl.window;

/** The handle of a transfer that was complete when its call returned. */
enum Done implements Handle {
  ALREADY;

  @Override
  public boolean test() {
    return true;
  }

  @Override
  public void await() {}
}
