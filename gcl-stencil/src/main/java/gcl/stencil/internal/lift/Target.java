package gcl.stencil.internal.lift;

import java.lang.invoke.MethodHandleInfo;
import java.lang.invoke.MethodType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;

/**
 * The method that a call names.
 *
 * @param owner the class that it is looked for in
 */
record Target(Kind kind, Class<?> owner, String name, MethodType type) {
  enum Kind {
    STATIC,
    /** Takes a receiver, whose class picks the method. */
    VIRTUAL,
    /** Takes a receiver, whose class does not matter: a constructor, or a call on {@code super}. */
    SPECIAL,
    /** Makes an object and constructs it, as {@code Point::new} does. */
    NEW
  }

  /** Returns the target of a method handle of the JVM's kind {@code reference}. */
  static Target of(int reference, Class<?> owner, String name, String descriptor) {
    Kind kind =
        switch (reference) {
          case MethodHandleInfo.REF_invokeStatic -> Kind.STATIC;
          case MethodHandleInfo.REF_invokeSpecial -> Kind.SPECIAL;
          case MethodHandleInfo.REF_newInvokeSpecial -> Kind.NEW;
          default -> Kind.VIRTUAL;
        };
    return of(kind, owner, name, descriptor, owner);
  }

  /** Returns the target of a call in the code of {@code caller}. */
  static Target of(Kind kind, Class<?> owner, String name, String descriptor, Class<?> caller) {
    return new Target(
        kind,
        owner,
        name,
        MethodType.fromMethodDescriptorString(descriptor, caller.getClassLoader()));
  }

  /** Returns the types of the arguments, with that of the receiver first if there is one. */
  List<Class<?>> arguments() {
    return (kind == Kind.STATIC || kind == Kind.NEW ? type : type.insertParameterTypes(0, owner))
        .parameterList();
  }

  /** Returns the method that runs for a receiver of a class. */
  Method dispatch(Class<?> receiver) {
    Method named = find(owner);
    return kind != Kind.VIRTUAL || Modifier.isPrivate(named.getModifiers())
        ? named
        : find(receiver);
  }

  private Method find(Class<?> start) {
    for (Class<?> at = start; at != null; at = at.getSuperclass()) {
      for (Method method : at.getDeclaredMethods()) {
        if (method.getName().equals(name)
            && method.getReturnType() == type.returnType()
            && Arrays.equals(method.getParameterTypes(), type.parameterArray())) {
          return method;
        }
      }
    }
    try {
      return start.getMethod(name, type.parameterArray()); // of an interface
    } catch (NoSuchMethodException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return name.equals("<init>")
        ? "new " + owner.getSimpleName()
        : owner.getSimpleName() + "." + name;
  }
}
