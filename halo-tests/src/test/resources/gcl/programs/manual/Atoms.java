final double lx = 9;
final double ly = 4;
final double lz = 3;
final double cutoff = 1;
final double skin = 0.2;
final int count = 2;
final int steps = 12;
final LongAdder moved = new LongAdder();

void main() {
  World.run(
      3,
      comm -> {
        // block 1 of particles.md
      });
  assertThat(moved.sum()).isEqualTo(3 * count * steps);
}

void fill(int first, double[] position, double[] momentum) {
  Arrays.fill(position, 3 * first, 3 * (first + count), 0.5);
  Arrays.fill(momentum, 3 * first, 3 * (first + count), 0.3);
}

void addForces(double[] position, double[] force, int owned, int size) {
  Arrays.fill(force, 0, 3 * size, 0.001);
}

void move(double[] position, double[] momentum, double[] force, int owned) {
  for (int n = 0; n < 3 * owned; n++) {
    momentum[n] += force[n];
    position[n] += momentum[n];
  }
  moved.add(owned);
}
