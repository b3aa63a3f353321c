package gcl.internal.transport.mpi;

import gcl.internal.os.Affinity;
import gcl.internal.os.Hash;
import gcl.internal.os.HostName;
import gcl.internal.os.NativeBuffer;
import gcl.internal.os.SharedFile;
import gcl.internal.transport.SharedMemory;
import gcl.internal.transport.SharedMemory.Offer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/**
 * Which ranks share this rank's host and cores, and the memory between those of one host.
 *
 * <p>A machine is a running kernel. A host is a machine under one name, so that containers with
 * names of their own are hosts of their own, and two machines both called localhost are not one.
 */
final class Hosts implements SharedMemory {
  /** The cores are a mask, wrapped around at 512 bits. */
  private static final int CORE_WORDS = 8;

  private final int self;

  /** A hash for each rank. */
  private final long[] hosts;

  /** The processes of the neighbours that this process can see. */
  private final Map<Integer, Long> pids = new HashMap<>();

  private final int spareCores;
  private final int coresPerRank;

  /**
   * Has all ranks tell each other their hosts, and those of one machine their processes and cores.
   *
   * @param orAllReduce returns the OR of the words of some ranks
   */
  Hosts(int self, int size, BiFunction<int[], long[], long[]> orAllReduce) {
    this.self = self;
    String boot = read("/proc/sys/kernel/random/boot_id");
    long[] places = new long[2 * size];
    places[self] = Hash.of(boot + HostName.get());
    places[size + self] = Hash.of(boot.isEmpty() ? HostName.get() : boot);
    long[] all = orAllReduce.apply(IntStream.range(0, size).toArray(), places);
    hosts = Arrays.copyOf(all, size);
    int[] onMachine =
        IntStream.range(0, size).filter(n -> all[size + n] == all[size + self]).toArray();

    long[] ownCores = ownCores();
    long namespace = Hash.of(pidNamespace());
    long[] own = Arrays.copyOf(ownCores, CORE_WORDS + 2 * onMachine.length);
    int at = CORE_WORDS + 2 * Arrays.binarySearch(onMachine, self);
    own[at] = namespace;
    own[at + 1] = ProcessHandle.current().pid();
    long[] ofMachine = orAllReduce.apply(onMachine, own);
    for (int n = 0; n < onMachine.length; n++) {
      if (hosts[onMachine[n]] == hosts[self] && ofMachine[CORE_WORDS + 2 * n] == namespace) {
        pids.put(onMachine[n], ofMachine[CORE_WORDS + 2 * n + 1]);
      }
    }

    // A launcher binds each rank to a few cores, so the JVM's own count only reveals a quota.
    int allowed = Runtime.getRuntime().availableProcessors();
    int usable = allowed < countCores(ownCores) ? allowed : countCores(ofMachine);
    spareCores = usable - onMachine.length;
    coresPerRank = Math.max(1, usable / onMachine.length);
  }

  long hostOf(int rank) {
    return hosts[rank];
  }

  @Override
  public boolean hasOtherProcesses() {
    return pids.keySet().stream().anyMatch(rank -> rank != self);
  }

  @Override
  public Optional<Offer> offer(long bytes) {
    return SharedFile.create(Path.of("/dev/shm"), bytes)
        .map(file -> new Offer(file.block(), file.handle(), file::close));
  }

  @Override
  public Optional<NativeBuffer> attach(int rank, long handle, long bytes) {
    return Optional.ofNullable(pids.get(rank))
        .flatMap(pid -> SharedFile.attach(pid, handle, bytes));
  }

  int spareCores() {
    return spareCores;
  }

  int coresPerRank() {
    return coresPerRank;
  }

  private static long[] ownCores() {
    long[] words = new long[CORE_WORDS];
    for (int cpu : Affinity.get()) {
      words[cpu / Long.SIZE % CORE_WORDS] |= 1L << cpu;
    }
    return words;
  }

  private static int countCores(long[] words) {
    return Arrays.stream(words, 0, CORE_WORDS).mapToInt(Long::bitCount).sum();
  }

  private static String pidNamespace() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
    } catch (IOException _) {
      return "";
    }
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1).strip();
    } catch (IOException _) {
      return "";
    }
  }
}
