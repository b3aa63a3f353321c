package gcl.gpu;

import gcl.gpu.cuda.AwareMpi;
import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.DeviceProgram;
import gcl.gpu.driver.Driver;
import gcl.gpu.driver.Traits;
import gcl.gpu.exchange.DeviceFields;
import gcl.gpu.exchange.GpuExecutor;
import gcl.gpu.exchange.Options;
import gcl.gpu.exchange.WorkQueue;
import gcl.gpu.trial.Handicaps;
import gcl.grid.DeviceMode;
import gcl.internal.os.Bytes;
import gcl.internal.plan.Plan;
import gcl.internal.settings.Setting;
import gcl.internal.spi.Accelerator;
import gcl.internal.spi.DeviceExecutor;
import gcl.internal.spi.DeviceMemory;
import gcl.internal.spi.DeviceReducer;
import gcl.internal.spi.LoadedKernel;
import gcl.internal.spi.Phase;
import gcl.internal.spi.RankLock;
import gcl.internal.spi.RankServices;
import gcl.memory.Layout;
import gcl.memory.ScalarType;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One rank's open device. */
final class GpuDevice implements Accelerator {
  private final RankServices self;
  private final Runnable untrack;
  private final Traits traits;
  private final WorkQueue queue;
  private final Modes modes;
  private final boolean awareMpi;
  private final Set<GpuMemory> open = new LinkedHashSet<>();
  private final Map<String, DeviceProgram> programs = new HashMap<>();
  private final Map<List<String>, LoadedKernel> kernels = new HashMap<>();
  private @Nullable GpuReducer reducer;

  GpuDevice(Driver driver, RankServices self, Sharing sharing) {
    this.self = self;

    traits = driver.traits();
    queue = new WorkQueue(driver, self, sharing.sharers());
    untrack = self.track(queue::requireExecutorsSound);
    modes = new Modes(sharing);

    awareMpi =
        traits.api().equals("cuda")
            && !self.isOneProcess()
            && self.settings().get(Setting.GPU_AWARE_MPI).orElseGet(AwareMpi::detect);
  }

  @Override
  public String api() {
    return traits.api();
  }

  @Override
  public String name() {
    return traits.name();
  }

  @Override
  public int index() {
    return traits.index();
  }

  @Override
  public boolean hasDoubles() {
    return traits.doubles();
  }

  @Override
  public boolean hasExactFloats() {
    return traits.exactFloats();
  }

  @Override
  public DeviceMode mode() {
    return modes.usual();
  }

  @Override
  public void use(DeviceMode asked) {
    modes.name(asked);
  }

  @Override
  public void allowStreamOrder() {
    modes.allowStreamOrder();
  }

  @Override
  public List<DeviceMode> allowedModes(RankServices ranks) {
    return modes.allowed(ranks, awareMpi);
  }

  @Override
  public DeviceMemory allocate(String owner, ScalarType type, Layout layout) {
    return memory(owner, type, layout, this::zeros);
  }

  @Override
  public DeviceMemory wrap(String owner, ScalarType type, Layout layout, Object buffer) {
    return memory(owner, type, layout, bytes -> queue.driver().wrap(buffer, bytes, type.bytes()));
  }

  @Override
  public DeviceExecutor connect(
      RankServices ranks,
      Plan plan,
      DeviceMode mode,
      NavigableMap<Integer, Supplier<DeviceMemory>> memories,
      Consumer<Phase> timer,
      String name) {
    boolean sharing = ranks.settings().get(Setting.SHARED_MEMORY);
    ranks.requireAgreement(
        List.of("a device on " + api(), "the mode " + mode, "shared memory " + sharing));
    if (mode == DeviceMode.GPU) {
      // The device may have been opened by fewer ranks than the grid has.
      Sharing inGrid = Sharing.of(ranks, queue.driver());
      Modes.requireGpu(ranks, inGrid);
      queue.noteSharers(inGrid.sharers());
    }
    var fields = new DeviceFields(memories.lastKey() + 1);
    memories.forEach(
        (place, memory) -> {
          var own = (GpuMemory) memory.get();
          fields.add(place, own.type, own.layout, () -> ((GpuMemory) memory.get()).buffer);
        });
    boolean canSignal = traits.coherent() || queue.driver().relay().isPresent();
    boolean hostDrives = mode == DeviceMode.ASYNC && ranks.communicator().any(!canSignal);
    var options =
        new Options(
            hostDrives ? DeviceMode.SYNC : mode, awareMpi, Handicaps.LAUNCH_PER_FACE.orElse(false));
    return GpuExecutor.connect(
        new GpuExecutor.ExchangeSetup(ranks, plan, fields, options, timer, name), queue);
  }

  @Override
  public LoadedKernel load(String source, String name) {
    if (source.contains("reqd_work_group_size") || source.contains(".reqntid")) {
      throw new IllegalArgumentException(
          "a kernel's source demands a size of its groups, which launch() chooses for each box; take that out");
    }
    try (RankLock _ = enter()) {
      queue.requireSound();
      return kernels.computeIfAbsent(List.of(source, name), _ -> newKernel(source, name));
    }
  }

  @Override
  public DeviceReducer reducer() {
    try (RankLock _ = enter()) {
      if (reducer == null) {
        reducer = new GpuReducer(this, queue);
      }
      return reducer;
    }
  }

  @Override
  public <T> T handle(Class<T> type) {
    return Handles.pick(queue.driver().handles(), type, "a device on " + api());
  }

  @Override
  public void repeat(int times, Runnable step) {
    try (RankLock _ = enter()) {
      queue.repeat(times, step);
    }
  }

  @Override
  public void finish() {
    try (RankLock _ = enter()) {
      queue.finish();
    }
  }

  @Override
  public void close() {
    try (RankLock _ = enter()) {
      untrack.run();
      queue.close(this::freeAll);
    }
  }

  /** Has the job's end free whatever a failure leaves on the device. */
  void freeAtEnd() {
    queue.freeAtEnd(this::freeAll);
  }

  RankLock enter() {
    return self.enter();
  }

  boolean holds(GpuMemory memory) {
    return open.contains(memory);
  }

  void free(GpuMemory memory) {
    open.remove(memory);
    memory.buffer.close();
  }

  /** Returns a compiled source, which lasts as long as the device. */
  DeviceProgram program(String source) {
    return programs.computeIfAbsent(
        source,
        _ -> {
          queue.finish(); // loading can wait for the device, and a wait in the driver has no
          // deadline
          return queue.driver().load(source);
        });
  }

  private LoadedKernel newKernel(String source, String name) {
    DeviceProgram.Entry entry =
        program(source)
            .entry(name)
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the source has no kernel \"%s\"; give the name that it has there%s"
                            .formatted(
                                name,
                                api().equals("cuda")
                                    ? ", which in CUDA C++ needs extern \"C\""
                                    : "")));
    return new BoxKernel(this, queue, entry, name);
  }

  /** It runs again at the job's end if a neighbour has closed late. */
  private void freeAll() {
    List.copyOf(open).forEach(this::free);
    programs.values().forEach(DeviceProgram::close);
    programs.clear();
    if (reducer != null) {
      reducer.close();
      reducer = null;
    }
  }

  /** A rank may have no cells, but a buffer cannot be empty. */
  private Buffer zeros(long bytes) {
    Buffer buffer = queue.driver().allocate(Math.max(bytes, 1));
    try {
      queue.driver().zero(buffer, Math.max(bytes, 1)); // where OpenCL finds that memory is short
    } catch (RuntimeException e) {
      buffer.close();
      throw e;
    }
    return buffer;
  }

  private DeviceMemory memory(
      String owner, ScalarType type, Layout layout, LongFunction<Buffer> source) {
    if (type == ScalarType.DOUBLE && !traits.doubles()) {
      throw new IllegalArgumentException(
          "%s holds doubles, but %s has no double precision; use floats, or another device"
              .formatted(owner, name()));
    }
    long bytes = layout.length() * type.bytes();
    try (RankLock _ = enter()) {
      var memory = new GpuMemory(this, queue, type, layout, source.apply(bytes));
      open.add(memory);
      return memory;
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(
          "%s needs %s on %s, but %s".formatted(owner, Bytes.format(bytes), name(), e.getMessage()),
          e);
    }
  }
}
