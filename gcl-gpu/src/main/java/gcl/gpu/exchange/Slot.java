package gcl.gpu.exchange;

import gcl.gpu.driver.Buffer;

/** Something that a table names, and that each launch looks up anew: a field or a buffer. */
interface Slot {
  Buffer at(long step);
}
