void main() {
  World.run(
      comm -> {
        try (Window window = Window.allocate(comm, 5 * 100 * 8)) {
          double[] tile = IntStream.range(0, 12).asDoubleStream().toArray();
          int rank = (comm.rank() + 1) % comm.size();
          long corner = 7 * 8;
          // block 1 of one-sided.md
          window.barrier();
          assertThat(window.segment().getAtIndex(ValueLayout.JAVA_DOUBLE, 309)).isEqualTo(11);
        }
      });
}
