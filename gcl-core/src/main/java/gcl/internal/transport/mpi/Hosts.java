package gcl.internal.transport.mpi;

import gcl.internal.os.HostName;
import gcl.internal.os.NativeBuffer;
import gcl.internal.os.SharedFile;
import gcl.internal.transport.SharedMemory;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * Which ranks share this rank's host and cores, and the memory between those of one host.
 *
 * <p>A machine is a running kernel. A host is a machine under one name, so that containers with
 * names of their own are hosts of their own, and two machines both called localhost are not one.
 */
final class Hosts implements SharedMemory {
  // What each rank tells the others. The cores are a mask, wrapped around at 512 bits.
  private static final int MACHINE = 0;
  private static final int HOST = 1;
  private static final int PID_NAMESPACE = 2;
  private static final int PID = 3;
  private static final int CORES = 4;
  private static final int CORE_WORDS = 8;

  private final BitSet neighbours = new BitSet();

  /** The processes of the neighbours that this process can see. */
  private final Map<Integer, Long> pids = new HashMap<>();

  private final int spareCores;
  private final int coresPerRank;

  /** Reads every rank's {@link #introduction}. */
  Hosts(Gathering all, int self) {
    var cores = new BitSet();
    int ranksOnMachine = 0;
    for (int rank = 0; rank < all.ranks(); rank++) {
      if (all.word(rank, MACHINE) == all.word(self, MACHINE)) {
        ranksOnMachine++;
        cores.or(cores(all, rank));
      }
      if (all.word(rank, HOST) == all.word(self, HOST)) {
        neighbours.set(rank);
        if (all.word(rank, PID_NAMESPACE) == all.word(self, PID_NAMESPACE)) {
          pids.put(rank, all.word(rank, PID));
        }
      }
    }
    // A launcher binds each rank to a few cores, so the JVM's own count only reveals a quota.
    int allowed = Runtime.getRuntime().availableProcessors();
    boolean quota = allowed < cores(all, self).cardinality();
    int usable = quota ? allowed : cores.cardinality();
    spareCores = usable - ranksOnMachine;
    coresPerRank = Math.max(1, usable / ranksOnMachine);
  }

  /** Returns the words that describe this process. */
  static long[] introduction() {
    String machine = read("/proc/sys/kernel/random/boot_id");
    long[] words = new long[CORES + CORE_WORDS];
    words[MACHINE] = hash(machine.isEmpty() ? HostName.get() : machine);
    words[HOST] = hash(machine + HostName.get());
    words[PID_NAMESPACE] = hash(pidNamespace());
    words[PID] = ProcessHandle.current().pid();
    BigInteger mask = allowedCores();
    for (int n = 0; n * Long.SIZE < mask.bitLength(); n++) {
      words[CORES + n % CORE_WORDS] |= mask.shiftRight(n * Long.SIZE).longValue();
    }
    return words;
  }

  @Override
  public boolean reaches(int rank) {
    return neighbours.get(rank);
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

  private static BitSet cores(Gathering all, int rank) {
    long[] words = new long[CORE_WORDS];
    for (int n = 0; n < CORE_WORDS; n++) {
      words[n] = all.word(rank, CORES + n);
    }
    return BitSet.valueOf(words);
  }

  private static BigInteger allowedCores() {
    String key = "Cpus_allowed:";
    return read("/proc/self/status")
        .lines()
        .filter(line -> line.startsWith(key))
        .map(line -> new BigInteger(line.substring(key.length()).strip().replace(",", ""), 16))
        .findFirst()
        .orElse(BigInteger.ZERO);
  }

  private static String pidNamespace() {
    try {
      return Files.readSymbolicLink(Path.of("/proc/self/ns/pid")).toString();
    } catch (IOException _) {
      return "";
    }
  }

  private static long hash(String text) {
    UUID digest = UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8));
    return digest.getMostSignificantBits() ^ digest.getLeastSignificantBits();
  }

  private static String read(String file) {
    try {
      return Files.readString(Path.of(file), StandardCharsets.ISO_8859_1).strip();
    } catch (IOException _) {
      return "";
    }
  }
}
