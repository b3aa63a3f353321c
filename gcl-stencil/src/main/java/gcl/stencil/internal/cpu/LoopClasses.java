package gcl.stencil.internal.cpu;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_long;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Consumer;

/**
 * Loads generated loops. Those with the same bytecode share a class, so the ranks of a JVM, and a
 * stencil that is made again, need no new compilation by the JIT.
 */
final class LoopClasses {
  private static final int MOST_KEPT = 4096;
  private static final ClassDesc BASE = Addresses.descriptor(Loop.class);
  private static final ClassDesc NAME = ClassDesc.of(Loop.class.getName() + "Code");
  private static final MethodTypeDesc RUN =
      MethodTypeDesc.of(
          CD_void,
          CD_long.arrayType(),
          CD_Object.arrayType(),
          CD_long,
          CD_int,
          CD_int,
          CD_int,
          CD_int,
          CD_int);

  /** By their bytecode, with the one that was asked for longest ago first. */
  private static final SequencedMap<ByteBuffer, Loop> loaded = new LinkedHashMap<>(16, 0.75f, true);

  private LoopClasses() {}

  /** Returns a loop, given what writes its method. */
  static Loop of(Consumer<CodeBuilder> run) {
    byte[] bytes =
        ClassFile.of()
            .build(
                NAME,
                type ->
                    type.withFlags(ClassFile.ACC_FINAL)
                        .withSuperclass(BASE)
                        .withMethodBody(
                            INIT_NAME,
                            MTD_void,
                            0,
                            code ->
                                code.aload(0).invokespecial(BASE, INIT_NAME, MTD_void).return_())
                        .withMethodBody("run", RUN, 0, run));
    synchronized (loaded) {
      Loop loop = loaded.computeIfAbsent(ByteBuffer.wrap(bytes), _ -> load(bytes));
      if (loaded.size() > MOST_KEPT) {
        loaded.pollFirstEntry();
      }
      return loop;
    }
  }

  private static Loop load(byte[] bytes) {
    try {
      return (Loop)
          MethodHandles.lookup()
              .defineHiddenClass(bytes, true)
              .lookupClass()
              .getDeclaredConstructor()
              .newInstance();
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("a generated loop does not load", e);
    }
  }
}
