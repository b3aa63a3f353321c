package gcl.stencil.internal.cpu;

import org.jspecify.annotations.Nullable;

/**
 * What the loops of one kernel are given: where its fields lie at one moment, and its uniform
 * values. {@link Parameters} says which is in which slot.
 */
public final class LoopArguments {
  final long[] words;
  final @Nullable Object[] objects;

  LoopArguments(int slots) {
    words = new long[slots];
    objects = new Object[slots];
  }

  LoopArguments copy() {
    var copy = new LoopArguments(words.length);
    System.arraycopy(words, 0, copy.words, 0, words.length);
    System.arraycopy(objects, 0, copy.objects, 0, objects.length);
    return copy;
  }
}
