package gcl.stencil.internal.cpu;

import gcl.stencil.internal.graph.Node;

/** Writes the instructions of nodes, for one cell or for a vector of them. */
interface NodeCode {
  /** Computes a node from its operands, which have been defined. */
  void compute(Node node);

  /** Takes a node's value from memory. */
  void load(Node node, MemoryOperand operand);

  /** Puts a node's value in memory. */
  void store(Node node, MemoryOperand operand);
}
