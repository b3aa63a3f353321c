package gcl.stencil.internal.lift;

import static gcl.stencil.internal.lift.SymbolicValue.Nothing.NOTHING;

import gcl.stencil.internal.graph.Node;
import gcl.stencil.internal.graph.Op;
import java.lang.classfile.Instruction;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.BranchInstruction;
import java.lang.classfile.instruction.LookupSwitchInstruction;
import java.lang.classfile.instruction.ReturnInstruction;
import java.lang.classfile.instruction.SwitchCase;
import java.lang.classfile.instruction.TableSwitchInstruction;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Follows all paths through one call of a method. It always advances the path that is furthest
 * behind, so paths that part at a branch are merged where they meet. A jump back waits at the end
 * of its loop, so that all paths finish one iteration before any begins the next.
 */
final class MethodInterpreter {
  /** How often a test on data may take some of the cells out of one loop. */
  private static final int MOST_EXITS = 500;

  /** Where a path waits: before an instruction, or after it to go back to {@code loop}. */
  private record Stop(int place, int loop) {
    static final int NO_LOOP = Integer.MAX_VALUE;
    static final Comparator<Stop> ORDER =
        Comparator.comparingInt(Stop::place).thenComparingInt(stop -> -stop.loop);
  }

  /** How a loop has gone so far: the path that last went round, and how often that has changed. */
  private record Iteration(Condition path, int exits) {}

  private final Lifting lifting;
  private final Conditions conditions;
  private final MethodCode code;
  private final Instructions instructions;
  private final Branches branches;
  private final NavigableMap<Stop, Frame> waiting = new TreeMap<>(Stop.ORDER);
  private final NavigableMap<Integer, Iteration> loops = new TreeMap<>();
  private SymbolicValue result = NOTHING;
  private Condition returned = Condition.NEVER;
  private int place;

  MethodInterpreter(Lifting lifting, MethodCode code) {
    this.lifting = lifting;
    this.conditions = lifting.conditions;
    this.code = code;
    instructions = new Instructions(lifting, code);
    branches = new Branches(lifting);
  }

  /** Returns the method's result. */
  SymbolicValue run(Frame entry) {
    if (code.catches) {
      throw lifting.refusal("has a try or synchronized block; move it out of the body");
    }
    waiting.put(new Stop(0, Stop.NO_LOOP), entry);
    while (!waiting.isEmpty()) {
      Map.Entry<Stop, Frame> next = waiting.pollFirstEntry();
      Frame frame = next.getValue();
      place = next.getKey().place();
      if (next.getKey().loop() != Stop.NO_LOOP) {
        place = next.getKey().loop();
        countIteration(frame.path);
      }
      lifting.path = frame.path;
      lifting.count();
      step(frame);
    }
    return result;
  }

  String position() {
    return code.position(place);
  }

  private void step(Frame frame) {
    switch (code.instruction(place)) {
      case BranchInstruction branch -> {
        Condition taken = branches.of(branch.opcode(), frame);
        go(frame, taken, code.place(branch.target()));
        go(frame, conditions.not(taken), place + 1);
      }
      case TableSwitchInstruction table -> choose(frame, table.cases(), table.defaultTarget());
      case LookupSwitchInstruction table -> choose(frame, table.cases(), table.defaultTarget());
      case ReturnInstruction exit -> {
        SymbolicValue value = exit.typeKind() == TypeKind.VOID ? NOTHING : frame.pop();
        returned = conditions.or(returned, frame.path);
        result = lifting.choose(conditions.simplify(frame.path, returned), value, result);
      }
      case Instruction other -> {
        instructions.execute(other, frame);
        go(frame, Condition.ALWAYS, place + 1);
      }
    }
  }

  private void choose(Frame frame, List<SwitchCase> cases, Label otherwise) {
    Node key = lifting.number(frame.pop());
    Condition rest = Condition.ALWAYS;
    for (SwitchCase one : cases) {
      if (!rest.isNever()) {
        Condition equal = branches.compare(Op.EQUAL, key, lifting.graph.literal(one.caseValue()));
        go(frame, conditions.and(rest, equal), code.place(one.target()));
        rest = conditions.and(rest, conditions.not(equal));
      }
    }
    go(frame, rest, code.place(otherwise));
  }

  /** Sends the cells of a frame at which a condition holds to an instruction. */
  private void go(Frame frame, Condition condition, int to) {
    Condition part = conditions.and(frame.path, condition);
    if (!part.isNever()) {
      Stop stop = to > place ? new Stop(to, Stop.NO_LOOP) : new Stop(code.endOfLoop(to), to);
      waiting.merge(
          stop,
          part.equals(frame.path) ? frame : frame.on(part),
          (first, second) -> first.merge(second, lifting));
    }
  }

  private void countIteration(Condition path) {
    loops.tailMap(place, false).clear(); // the inner loops start afresh
    Iteration last = loops.getOrDefault(place, new Iteration(path, 0));
    int exits = last.exits() + (last.path().equals(path) ? 0 : 1);
    if (exits > MOST_EXITS) {
      throw lifting.refusal(
          "has a loop whose end depends on data for over %d iterations; give it a constant bound of at most %1$d, and leave it with break"
              .formatted(MOST_EXITS));
    }
    loops.put(place, new Iteration(path, exits));
  }
}
