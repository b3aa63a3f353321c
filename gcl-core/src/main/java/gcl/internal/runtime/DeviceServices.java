package gcl.internal.runtime;

import gcl.internal.settings.Settings;
import gcl.internal.spi.Activity;
import gcl.internal.spi.Awaited;
import gcl.internal.spi.Leftover;
import gcl.internal.spi.Peers;
import gcl.internal.spi.RankLock;
import gcl.internal.spi.RankServices;
import gcl.internal.transport.Progress;
import gcl.internal.transport.Transport;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Serves a device module from a communicator. */
public record DeviceServices(GroupCommunicator communicator) implements RankServices {
  @Override
  public Settings settings() {
    return communicator.context().settings();
  }

  @Override
  public int rankOnHost() {
    return Arrays.binarySearch(communicator.ranksOnHost(), communicator.rank());
  }

  @Override
  public Peers peers(String purpose) {
    return new PeerSetup(communicator, purpose);
  }

  @Override
  public int ranksInProcess() {
    return isOneProcess() ? transport().wire().size() : 1;
  }

  @Override
  public boolean isOneProcess() {
    return transport().sharedHeap().isPresent();
  }

  @Override
  public RankLock enter() {
    return communicator.context().enter();
  }

  @Override
  public void await(Awaited awaited, Activity work) {
    Progress progress = communicator.context().progress();
    progress.add(work);
    try {
      progress.await(awaited);
    } finally {
      progress.remove(work);
    }
  }

  @Override
  public void advancing(Activity work, Runnable body) {
    Progress progress = communicator.context().progress();
    progress.add(work);
    try {
      body.run();
    } finally {
      progress.remove(work);
    }
  }

  @Override
  public void requireAgreement(List<String> facts) {
    Agreement.require(communicator, facts);
  }

  @Override
  public Optional<String> firstComplaint(Optional<String> complaint) {
    return Agreement.firstComplaint(communicator, complaint);
  }

  @Override
  public Runnable track(Runnable check) {
    communicator.context().hasOpenedDevice = true;
    LeakTracker leaks = communicator.context().leakTracker();
    leaks.opened(check, "a device");
    leaks.checkIfLeftOpen(check, check);
    return () -> leaks.closed(check);
  }

  @Override
  public Optional<Runnable> freeAtEnd(Leftover leftover) {
    return transport().freeAtEnd(leftover);
  }

  private Transport transport() {
    return communicator.context().transport();
  }
}
