package gcl.internal.job;

import gcl.comm.RankProgram;
import gcl.internal.runtime.Jobs;
import gcl.internal.settings.Settings;
import gcl.internal.transport.Transport;
import gcl.internal.transport.threads.SentMessages;
import gcl.internal.transport.threads.ThreadJob;
import java.util.function.Consumer;

/** A thread rank that can tell what it has sent, before, during and after its program. */
public final class CountedRank {
  /** All that a rank has sent so far, and to how many ranks. */
  public record Sent(long messages, long bytes, int peers) {}

  private final Transport transport;
  private final Settings settings;

  private CountedRank(Transport transport, Settings settings) {
    this.transport = transport;
    this.settings = settings;
  }

  /** Starts so many, each of which is to call {@link #run} once, and waits for them. */
  public static void start(int ranks, Settings settings, Consumer<CountedRank> each) {
    ThreadJob.run(ranks, settings, transport -> each.accept(new CountedRank(transport, settings)));
  }

  /** Joins the job, runs the program and leaves. Collective. */
  public void run(RankProgram program) {
    Jobs.run(transport, settings, program);
  }

  public Sent sent() {
    SentMessages sent = SentMessages.of(transport);
    return new Sent(sent.messages(), sent.bytes(), sent.peers());
  }
}
