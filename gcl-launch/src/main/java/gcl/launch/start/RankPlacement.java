package gcl.launch.start;

import gcl.internal.settings.Key;
import gcl.internal.settings.Profile;
import gcl.internal.settings.Value;
import gcl.launch.start.HostFile.Host;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Where ranks go, and how each kind of launcher is told. */
final class RankPlacement {
  private final Profile profile;
  private final List<Host> hosts;
  private final Optional<String> perHost;
  private final Optional<String> mapBy;
  private final Optional<String> bindTo;

  RankPlacement(Profile profile) {
    this.profile = profile;
    this.hosts = profile.get(Key.HOSTFILE).map(HostFile::read).orElse(List.of());
    this.perHost = profile.text(Key.RANKS_PER_HOST);
    this.mapBy = profile.text(Key.MAP_BY);
    this.bindTo = profile.text(Key.BIND_TO);
  }

  /** Returns the most ranks that one host gets, if the profile tells. */
  OptionalInt mostPerHost() {
    boolean allKnown = hosts.stream().allMatch(host -> slots(host).isPresent());
    return hosts.isEmpty() || !allKnown
        ? profile.count(Key.RANKS_PER_HOST)
        : hosts.stream().flatMapToInt(host -> slots(host).stream()).max();
  }

  void requireRoomFor(int ranks) {
    long room = hosts.stream().mapToLong(host -> slots(host).orElse(ranks)).sum();
    if (!hosts.isEmpty() && room < ranks) {
      throw new IllegalArgumentException(
          "the hosts of %s have room for %d ranks, not %d; add hosts or slots"
              .formatted(profile.text(Key.HOSTFILE).orElseThrow(), room, ranks));
    }
  }

  List<String> arguments(LauncherKind kind) {
    var words = new ArrayList<String>();
    switch (kind) {
      case OPENMPI -> forOpenMpi(words);
      case HYDRA -> forHydra(words);
      case SLURM -> forSlurm(words);
      case ALPS -> forAlps(words);
      case OTHER -> refuse(Key.HOSTFILE, Key.RANKS_PER_HOST, Key.MAP_BY, Key.BIND_TO);
    }
    return words;
  }

  private void forOpenMpi(List<String> words) {
    // A bare name would get one slot, where in a host file it gets one for each core.
    add(words, "--host", hostList(host -> withSlots(host, ":*")));
    if (perHost.isPresent()) {
      add(words, "--map-by", perHost.map(count -> "ppr:" + count + ":node"));
      add(words, "--rank-by", mapBy.filter("host"::equals).map(_ -> "node"));
    } else {
      add(words, "--map-by", mapBy.map(unit -> unit.equals("host") ? "node" : unit));
    }
    add(words, "--bind-to", bindTo);
  }

  /** Hydra maps within a host only. Ranks go round the hosts if it is told one for each. */
  private void forHydra(List<String> words) {
    add(words, "-hosts", hostList(host -> withSlots(host, "")));
    add(words, "-ppn", mapBy.filter("host"::equals).map(_ -> "1").or(() -> perHost));
    add(words, "-map-by", mapBy.filter(unit -> !unit.equals("host")));
    add(words, "-bind-to", bindTo);
  }

  private void forSlurm(List<String> words) {
    hostList(Host::name).ifPresent(list -> words.add("--nodelist=" + list));
    perHost.ifPresent(count -> words.add("--ntasks-per-node=" + count));
    mapBy.ifPresent(unit -> words.add("--distribution=" + slurmDistribution(unit)));
    bindTo.ifPresent(unit -> words.add("--cpu-bind=" + slurmBinding(unit)));
  }

  private void forAlps(List<String> words) {
    refuse(Key.HOSTFILE, Key.MAP_BY);
    add(words, "-N", perHost);
    add(words, "-cc", bindTo.map(RankPlacement::alpsBinding));
  }

  private static String slurmDistribution(String unit) {
    return switch (unit) {
      case "host" -> "cyclic";
      case "socket" -> "block:cyclic";
      default -> "block:block";
    };
  }

  private static String slurmBinding(String unit) {
    return switch (unit) {
      case "hwthread" -> "threads";
      case "core", "socket" -> unit + "s";
      case "numa" -> "ldoms";
      default -> unit;
    };
  }

  private static String alpsBinding(String unit) {
    return switch (unit) {
      case "hwthread", "core" -> "cpu";
      case "socket", "numa" -> "numa_node";
      default -> unit;
    };
  }

  private OptionalInt slots(Host host) {
    return perHost.isPresent() ? profile.count(Key.RANKS_PER_HOST) : host.slots();
  }

  private String withSlots(Host host, String otherwise) {
    OptionalInt slots = slots(host);
    return host.name() + (slots.isPresent() ? ":" + slots.getAsInt() : otherwise);
  }

  private Optional<String> hostList(Function<Host, String> spelling) {
    return Optional.of(hosts.stream().map(spelling).collect(Collectors.joining(",")))
        .filter(list -> !list.isEmpty());
  }

  private static void add(List<String> words, String flag, Optional<String> value) {
    value.ifPresent(text -> words.addAll(List.of(flag, text)));
  }

  private void refuse(Key... keys) {
    for (Key key : keys) {
      Optional<Value> value = profile.get(key);
      if (value.isPresent()) {
        throw new IllegalArgumentException(
            "%s: gcl cannot tell this launcher %s; use LAUNCHER_ARGS, or correct LAUNCHER_KIND"
                .formatted(value.get().origin(), key));
      }
    }
  }
}
