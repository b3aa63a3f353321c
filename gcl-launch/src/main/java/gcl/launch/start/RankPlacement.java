package gcl.launch.start;

import gcl.internal.os.Affinity;
import gcl.internal.os.HostName;
import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Setting;
import gcl.launch.start.HostFile.Host;
import java.util.List;
import java.util.OptionalInt;

/** The hosts of a job, and how many ranks and cores each has room for. */
final class RankPlacement {
  private final Site site;
  private final Profile profile;
  private final LauncherKind kind;
  private final List<Host> hosts;

  RankPlacement(Site site, LauncherKind kind) {
    this.site = site;
    this.profile = site.profile();
    this.kind = kind;
    this.hosts = profile.get(Key.HOSTFILE).map(HostFile::read).orElse(List.of());
  }

  /** Returns those of the host file, if there is one. */
  List<Host> hosts() {
    return hosts;
  }

  /** Returns whether successive ranks go to successive hosts, rather than fill each in turn. */
  boolean goesRoundHosts() {
    return profile.text(Key.MAP_BY).filter("host"::equals).isPresent();
  }

  /** Returns how many ranks a host takes, if the profile tells. */
  OptionalInt slots(Host host) {
    OptionalInt perHost = profile.count(Key.RANKS_PER_HOST);
    return perHost.isPresent() ? perHost : host.slots();
  }

  /** Returns the most ranks that one host gets, if the profile tells. */
  OptionalInt mostPerHost() {
    boolean allKnown = hosts.stream().allMatch(host -> slots(host).isPresent());
    return hosts.isEmpty() || !allKnown
        ? profile.count(Key.RANKS_PER_HOST)
        : hosts.stream().flatMapToInt(host -> slots(host).stream()).max();
  }

  /**
   * Returns how many ranks Open MPI starts without leave to oversubscribe, as far as we can tell.
   */
  int ranksWithoutSharing() {
    int cores = coresPerHost().orElseGet(this::coresHere);
    if (isOnThisHost() || (coresPerHost().isPresent() && mostPerHost().orElse(0) > cores)) {
      return cores;
    } else if (hosts.isEmpty()) {
      return Integer.MAX_VALUE;
    }
    return Math.clamp(
        hosts.stream().mapToLong(host -> slots(host).orElse(cores)).sum(), 1, Integer.MAX_VALUE);
  }

  void requireRoomFor(int ranks) {
    long room = hosts.stream().mapToLong(host -> slots(host).orElse(ranks)).sum();
    if (!hosts.isEmpty() && room < ranks) {
      throw new IllegalArgumentException(
          "the hosts of %s have room for %d ranks, not %d; add hosts or slots"
              .formatted(profile.text(Key.HOSTFILE).orElseThrow(), room, ranks));
    }
    coresPerHost().ifPresent(cores -> requireCores(site, onFullestHost(ranks), cores));
  }

  /** Throws unless a host has the cores that its ranks are to get, if any number is set. */
  static void requireCores(Site site, int ranksOnHost, int coresOfHost) {
    int each = site.coresPerRank().orElse(0);
    if ((long) each * ranksOnHost > coresOfHost) {
      throw new IllegalArgumentException(
          "%s: CORES_PER_RANK is %d, so a host's ranks need %d x %2$d cores, and it has %d; lower CORES_PER_RANK%s"
              .formatted(
                  site.settings().origin(Setting.CORES_PER_RANK),
                  each,
                  ranksOnHost,
                  coresOfHost,
                  each > coresOfHost
                      ? ""
                      : ", or put at most %d ranks on a host".formatted(coresOfHost / each)));
    }
  }

  /** Returns a number of ranks that some host is sure to get. */
  private int onFullestHost(int ranks) {
    if (isOnThisHost()) {
      return ranks;
    }
    int evenly = hosts.isEmpty() ? 1 : Math.ceilDiv(ranks, hosts.size());

    OptionalInt first = hosts.isEmpty() ? mostPerHost() : slots(hosts.getFirst());
    return goesRoundHosts() ? evenly : Math.max(evenly, Math.min(ranks, first.orElse(1)));
  }

  private OptionalInt coresPerHost() {
    return isOnThisHost() ? OptionalInt.of(coresHere()) : profile.count(Key.CORES_PER_HOST);
  }

  /** Intel MPI counts hardware threads, and the others count cores unless they bind to threads. */
  private int coresHere() {
    return kind == LauncherKind.INTEL
            || profile.text(Key.BIND_TO).filter("hwthread"::equals).isPresent()
        ? Affinity.get().length
        : Affinity.countCores(Affinity.get());
  }

  private boolean isOnThisHost() {
    return hosts.stream()
            .allMatch(host -> List.of("localhost", HostName.get()).contains(host.name()))
        && !kind.allocatesCores()
        && !site.isScheduled()
        && site.launcherWords().stream()
            .noneMatch(word -> word.matches("-H|-f|--?(host|machine|rankfile).*"));
  }
}
