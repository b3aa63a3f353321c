package gcl.programs.check;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import gcl.comm.Communicator;
import gcl.comm.Span;
import gcl.memory.ScalarType;
import gcl.window.Scale;
import gcl.window.Transfer;
import gcl.window.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Random;
import java.util.function.Supplier;

/**
 * A put, a get and an accumulate between two regions, by all ranks at once. Every byte of the
 * window and of the span is compared, so a stray one shows too.
 */
record WindowCase(
    Communicator comm, CheckRun run, Window window, RandomRegion here, RandomRegion there) {

  void put() {
    int distance = run.random().nextInt(comm.size());
    int target = (comm.rank() + distance) % comm.size();
    byte[] expected = reset(background(comm.rank()));
    try (Arena arena = Arena.ofConfined()) {
      Span source = span(arena, payload(comm.rank()), ScalarType.BYTE);
      transfer(
          target,
          () -> window.put(source, here.region, target, there.region),
          () -> window.startPut(source, here.region, target, there.region));
      source.segment().fill((byte) 0); // it is ours again
    }
    byte[] sent = payload(Math.floorMod(comm.rank() - distance, comm.size()));
    for (int n = 0; n < here.places.length; n++) {
      expected[there.places[n]] = sent[here.places[n]];
    }
    expectPart("the window after a put", expected);
  }

  void get() {
    int target = (comm.rank() + run.random().nextInt(comm.size())) % comm.size();
    reset(background(comm.rank()));
    byte[] expected = payload(comm.rank());
    try (Arena arena = Arena.ofConfined()) {
      Span into = span(arena, expected, ScalarType.BYTE);
      transfer(
          target,
          () -> window.get(target, there.region, into, here.region),
          () -> window.startGet(target, there.region, into, here.region));
      byte[] held = background(target);
      for (int n = 0; n < here.places.length; n++) {
        expected[here.places[n]] = held[there.places[n]];
      }
      run.expect("the span after a get", into.segment().toArray(JAVA_BYTE), expected);
    }
    window.barrier();
  }

  /** All ranks add small whole numbers to one rank, so every order gives the same sums. */
  void accumulate(ScalarType type, boolean complex) {
    int target = run.random().nextInt(comm.size());
    int real = run.random().nextBoolean() ? 1 : run.random().nextInt(-4, 5);
    int imaginary = complex ? run.random().nextInt(-3, 4) : 0;
    Scale scale = complex ? Scale.complex(real, imaginary) : Scale.of(real);
    byte[] expected = background(comm.rank());
    byte[] values = payload(comm.rank());
    int count = here.places.length / type.bytes();
    for (int n = 0; n < count; n++) {
      FieldBytes.store(type, expected, there.places[n * type.bytes()], first(n));
      FieldBytes.store(type, values, here.places[n * type.bytes()], term(comm.rank(), n));
    }
    reset(expected);
    try (Arena arena = Arena.ofConfined()) {
      Span source = span(arena, values, type);
      transfer(
          target,
          () -> window.accumulate(scale, source, here.region, target, there.region),
          () -> window.startAccumulate(scale, source, here.region, target, there.region));
      source.segment().fill((byte) 0);
    }
    for (int n = 0; n < count && comm.rank() == target; n++) {
      int sum = first(n);
      for (int rank = 0; rank < comm.size(); rank++) {
        sum += real * term(rank, n) + (n % 2 == 0 ? -imaginary : imaginary) * term(rank, n ^ 1);
      }
      FieldBytes.store(type, expected, there.places[n * type.bytes()], sum);
    }
    expectPart("the window after adding %ss scaled by %s".formatted(type, scale), expected);
  }

  /** Completes a transfer in one of the ways there are. */
  @SuppressWarnings("ThreadPriorityCheck") // the other side may need this core
  private void transfer(int target, Runnable blocking, Supplier<Transfer> start) {
    int way = run.random().nextInt(6);
    if (way < 2) {
      blocking.run();
      return;
    }
    Transfer started = start.get();
    switch (way) {
      case 2 -> started.await();
      case 3 -> window.fence(target);
      case 4 -> window.fence();
      default -> {
        while (!started.test()) {
          Thread.yield();
        }
      }
    }
    run.expect("a complete transfer says so", started.test());
  }

  /** Returns a copy on the heap, in memory that can be closed, or in memory that cannot. */
  private Span span(Arena confined, byte[] contents, ScalarType type) {
    MemorySegment memory =
        switch (run.random().nextInt(4)) {
          case 0 -> MemorySegment.ofArray(new long[contents.length / Long.BYTES]);
          case 1 -> confined.allocate(contents.length);
          default -> Arena.ofAuto().allocate(contents.length);
        };
    return Span.of(memory.copyFrom(MemorySegment.ofArray(contents)), type);
  }

  private byte[] reset(byte[] contents) {
    window.segment().copyFrom(MemorySegment.ofArray(contents));
    window.barrier();
    return contents;
  }

  private void expectPart(String what, byte[] expected) {
    window.barrier();
    run.expect(what, window.segment().toArray(JAVA_BYTE), expected);
  }

  private byte[] background(int rank) {
    return noise(-1 - rank, (int) window.bytes(rank));
  }

  private byte[] payload(int rank) {
    return noise(rank, Math.ceilDiv(here.end(), Long.BYTES) * Long.BYTES);
  }

  private static byte[] noise(int seed, int length) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static int first(int element) {
    return 1 + element % 89;
  }

  private static int term(int rank, int element) {
    return (rank * 7 + element) % 101 - 40;
  }
}
