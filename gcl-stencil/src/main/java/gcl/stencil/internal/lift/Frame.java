package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.SymbolicValue.Nothing.NOTHING;

import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Type;
import gcl.stencil.internal.lift.SymbolicValue.NodeValue;
import java.lang.classfile.Opcode;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;

/** The local variables and the stack on one path through a method. Wide values take two words. */
final class Frame {
  final Condition path;
  private final SymbolicValue[] words;
  private int top;

  Frame(MethodCode code, Condition path, List<SymbolicValue> arguments, List<Class<?>> types) {
    this.path = path;
    words = new SymbolicValue[code.locals + code.stack];
    Arrays.fill(words, NOTHING);
    for (int n = 0; n < arguments.size(); n++) {
      push(arguments.get(n), Type.of(types.get(n)).isWide());
    }
    top = code.locals;
  }

  private Frame(Condition path, SymbolicValue[] words, int top) {
    this.path = path;
    this.words = words;
    this.top = top;
  }

  /** Returns a copy for a part of the path. */
  Frame on(Condition part) {
    return new Frame(part, words.clone(), top);
  }

  /** Returns the frame of two paths that meet. */
  Frame merge(Frame other, Lifting lifting) {
    Frame both = on(lifting.conditions.or(path, other.path));
    Condition own = lifting.conditions.simplify(path, both.path);
    for (int n = 0; n < top; n++) {
      both.words[n] = lifting.choose(own, words[n], other.words[n]);
    }
    return both;
  }

  SymbolicValue get(int slot) {
    return words[slot];
  }

  void set(int slot, SymbolicValue value) {
    words[slot] = value;
  }

  void push(SymbolicValue value, boolean wide) {
    words[top++] = value;
    if (wide) {
      words[top++] = NOTHING;
    }
  }

  void push(Node number) {
    push(new NodeValue(number), number.type().isWide());
  }

  /** Pushes a value of a Java type, or nothing for {@code void}. */
  void push(SymbolicValue value, Class<?> type) {
    if (type != void.class) {
      push(value, Type.of(type).isWide());
    }
  }

  /** Pops a value of one or two words. */
  SymbolicValue pop() {
    top -= words[top - 1] == NOTHING ? 2 : 1;
    return words[top];
  }

  /** Pops values, and returns them in the order in which they were pushed. */
  List<SymbolicValue> pop(int count) {
    var values = new SymbolicValue[count];
    for (int n = count - 1; n >= 0; n--) {
      values[n] = pop();
    }
    return List.of(values);
  }

  /** Does what an instruction such as {@code dup_x1} does. */
  void shuffle(Opcode opcode) {
    switch (opcode) {
      case POP -> top--;
      case POP2 -> top -= 2;
      case DUP -> duplicate(1, 0);
      case DUP_X1 -> duplicate(1, 1);
      case DUP_X2 -> duplicate(1, 2);
      case DUP2 -> duplicate(2, 0);
      case DUP2_X1 -> duplicate(2, 1);
      case DUP2_X2 -> duplicate(2, 2);
      default -> Collections.swap(Arrays.asList(words), top - 1, top - 2);
    }
  }

  private void duplicate(int count, int skipped) {
    int below = top - count - skipped;
    System.arraycopy(words, below, words, below + count, count + skipped);
    System.arraycopy(words, top, words, below, count);
    top += count;
  }
}
