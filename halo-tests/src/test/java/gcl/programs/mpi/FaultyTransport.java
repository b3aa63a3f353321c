package gcl.programs.mpi;

import gcl.error.CommunicationException;
import gcl.internal.spi.PersistentRequest;
import gcl.internal.transport.Endpoint;
import gcl.internal.transport.MessageTransfer;
import gcl.internal.transport.Transport;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Set;

/**
 * Wraps a transport so that it throws once, at a chosen point. The points are the starts of
 * messages, and the first poll after each, so their number hardly depends on timing.
 */
final class FaultyTransport {
  private static final Set<Class<?>> WRAPPED =
      Set.of(Endpoint.class, MessageTransfer.class, PersistentRequest.class);
  private static final Set<String> STARTS = Set.of("send", "receive", "start", "open");
  private static final Set<String> POLLS = Set.of("test", "checkJob", "probe");

  private Throwable fault = new AssertionError("no fault is set");
  private long points;

  private long faultyPoint = -1;
  private boolean polled;

  Transport wrap(Transport real) {
    return (Transport) wrap(real, Transport.class);
  }

  /** Returns the points passed so far. */
  long points() {
    return points;
  }

  /** Sets the fault for so many points from now. */
  void failAfter(long count, Throwable thrown) {
    faultyPoint = points + count;
    fault = thrown;
  }

  /** Has the next poll count, since a step through shared memory starts no message. */
  void beginCall() {
    polled = false;
  }

  private Object wrap(Object real, Class<?> type) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (_, method, args) -> call(real, method, args));
  }

  private Object call(Object real, Method method, Object[] args) throws Throwable {

    boolean starts = STARTS.contains(method.getName());
    boolean isPoint = starts || (!polled && POLLS.contains(method.getName()));
    polled = isPoint ? !starts : polled;
    boolean fails = isPoint && points++ == faultyPoint;
    // From a transfer's test, this exception would say that the transfer is over with an error.
    if (fails && method.getName().equals("test") && fault instanceof CommunicationException) {
      faultyPoint++;
      polled = false;
      fails = false;
    }
    // Only the JVM can fail a call that has taken effect.
    if (fails && !(fault instanceof VirtualMachineError)) {
      throw fault;
    }
    try {
      Object result = method.invoke(real, args);
      if (fails) {
        throw fault;
      }
      return WRAPPED.contains(method.getReturnType())
          ? wrap(result, method.getReturnType())
          : result;
    } catch (InvocationTargetException e) {
      throw e.getCause();
    }
  }
}
