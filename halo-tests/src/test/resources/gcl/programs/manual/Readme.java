final int n = 9;
final int steps = 4;
final LongAdder relaxed = new LongAdder();

void main() {
  // block 1 of README.md
  assertThat(relaxed.sum()).isEqualTo(steps * n * n * n);
}

void relax(DoubleField u, DoubleField next, Box box) {
  box.forEach((i, j, k) -> next.set(i, j, k, u.get(i - 1, j, k) + u.get(i, j, k + 1)));
  relaxed.add(box.cells());
}
