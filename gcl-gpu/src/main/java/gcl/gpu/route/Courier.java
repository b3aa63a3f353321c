package gcl.gpu.route;

import gcl.transport.Repeated;

/** Stands in for a distant neighbour on a board: it turns signals into messages, and back. */
final class Courier {
  private final Board board;
  private final Repeated send;
  private final Repeated receive;
  private long started;
  private long sent;
  private long received;

  /** Takes the neighbour's side of the board. */
  Courier(Board board, Repeated send, Repeated receive) {
    this.board = board;
    this.send = send;
    this.receive = receive;
  }

  boolean advance(long step) {
    long before = started + sent + received;
    // The signal also says that the last step is unpacked, so one inbox is enough.
    if (started < step && board.read(Board.ARRIVED) >= step) {
      receive.start();
      send.start();
      started = step;
    }
    if (sent < started && send.test()) {
      sent = started;
    }
    if (received < started && receive.test()) {
      received = started;
      board.tell(Board.ARRIVED, received);
    }
    return started + sent + received != before;
  }

  /** Returns whether the rank's own device has yet to pack. */
  boolean idle(long step) {
    return started < step;
  }

  boolean done(long step) {
    return sent == step && received == step;
  }
}
