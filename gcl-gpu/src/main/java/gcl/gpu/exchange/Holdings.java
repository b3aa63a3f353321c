package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;
import gcl.gpu.driver.Event;
import gcl.gpu.driver.HostMemory;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a route has to give back, the newest first. */
final class Holdings {
  private final Deque<Runnable> closers = new ArrayDeque<>();

  Buffer keep(Buffer buffer) {
    onClose(buffer::close);
    return buffer;
  }

  Event keep(Event mark) {
    onClose(mark::close);
    return mark;
  }

  MemorySegment keep(HostMemory memory) {
    onClose(() -> memory.release().run()); // which keeps the segment reachable, and so mapped
    return memory.segment();
  }

  void onClose(Runnable closer) {
    closers.push(closer);
  }

  void close() {
    while (!closers.isEmpty()) {
      closers.pop().run();
    }
  }
}
