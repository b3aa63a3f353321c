package gcl.internal.transport.threads;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;

import java.lang.foreign.MemorySegment;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Mode;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.Signal;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.J_Result;

/** Races on an {@link Inbox}, for jcstress. An outcome that is not listed fails. */
public final class InboxStress {
  private InboxStress() {}

  /** Returns the words of all messages that can be taken, as the digits of a number. */
  private static long drain(Inbox inbox, long digits) {
    long[] word = new long[1];
    long all = digits;
    for (QueuedMessage message = inbox.take(); message != null; message = inbox.take()) {
      message.copyTo(MemorySegment.ofArray(word));
      message.release();
      all = 10 * all + word[0];
    }
    return all;
  }

  private static QueuedMessage.Lent lent(long[] word) {
    return new QueuedMessage.Lent(0, 0, 0, MemorySegment.ofArray(word), new AtomicBoolean());
  }

  private static void send(Inbox inbox, long value) {
    long[] word = new long[1];
    QueuedMessage message = lent(word);
    word[0] = value;
    inbox.add(message);
  }

  @JCStressTest
  @Outcome(
      id = {"123", "132", "312"},
      expect = ACCEPTABLE,
      desc = "each once and whole, and one sender's in their order")
  @State
  public static class TwoSenders {
    private final Inbox inbox = new Inbox();
    private long taken;

    @Actor
    public void sender() {
      send(inbox, 1);
      send(inbox, 2);
    }

    @Actor
    public void owner() {
      send(inbox, 3);
      taken = drain(inbox, 0);
    }

    @Arbiter
    public void afterwards(J_Result seen) {
      seen.r1 = drain(inbox, taken);
    }
  }

  /** As in {@link Send}: two messages lend one buffer, and take turns as each is released. */
  @JCStressTest
  @Outcome(
      id = {"1", "12", "123"},
      expect = ACCEPTABLE,
      desc = "as far as the sender came, with no word overwritten")
  @State
  public static class Reusing {
    private final Inbox inbox = new Inbox();
    private final long[] word = new long[1];
    private final QueuedMessage.Lent[] messages = {lent(word), lent(word)};
    private long taken;

    @Actor
    public void sender() {
      for (int n = 0, tries = 0; n < 3 && tries < 100; tries++) {
        if (!messages[1 - n % 2].held) {
          word[0] = n + 1L;
          messages[n % 2].held = true;
          inbox.add(messages[n++ % 2]);
        }
      }
    }

    @Actor
    public void owner() {
      for (int tries = 0; tries < 20; tries++) {
        taken = drain(inbox, taken);
      }
    }

    @Arbiter
    public void afterwards(J_Result seen) {
      seen.r1 = drain(inbox, taken);
    }
  }

  /** A lost wake-up would leave the owner asleep for an hour. */
  @JCStressTest(Mode.Termination)
  @Outcome(id = "TERMINATED", expect = ACCEPTABLE, desc = "the message ends the sleep")
  @State
  public static class Waking {
    private final Inbox inbox = new Inbox();

    @Actor
    public void owner() {
      while (inbox.take() == null) {
        inbox.sleep(TimeUnit.HOURS.toNanos(1));
      }
    }

    @Signal
    public void sender() {
      send(inbox, 1);
    }
  }
}
