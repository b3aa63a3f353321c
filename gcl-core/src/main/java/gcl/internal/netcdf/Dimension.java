package gcl.internal.netcdf;

/**
 * A named length.
 *
 * @param length 0 for the record dimension, along which a file grows
 */
public record Dimension(String name, long length) {
  public boolean isRecord() {
    return length == 0;
  }

  @Override
  public String toString() {
    return isRecord() ? name : name + "=" + length;
  }
}
