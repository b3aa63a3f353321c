package gcl.gpu;

import java.util.List;

/** Hands a user the binding's own objects. */
final class Handles {
  private Handles() {}

  /** Returns the handle of a type, or throws with the types that {@code owner} has. */
  static <T> T pick(List<Object> handles, Class<T> type, String owner) {
    for (Object handle : handles) {
      if (type.isInstance(handle)) {
        return type.cast(handle);
      }
    }
    List<String> types = handles.stream().map(each -> each.getClass().getSimpleName()).toList();
    throw new IllegalArgumentException(
        "%s has no %s; ask for %s"
            .formatted(owner, type.getSimpleName(), String.join(" or ", types)));
  }
}
