package gcl.halo;

import java.time.Duration;

/**
 * What an exchange has done on one rank.
 *
 * @param steps the exchanges completed
 * @param pack the time spent copying into buffers
 * @param send the time spent handing messages to the transport
 * @param waiting the time spent waiting for neighbours
 * @param unpack the time spent filling ghosts, from buffers or straight from fields
 * @param bytesSent the cells that went to other ranks
 * @param bytesReceived the cells that came from other ranks
 * @param bytesLocal the cells that wrapped around within the rank
 * @param messagesSent one for each step and each rank that got cells, whatever the route
 */
public record Counters(
    long steps,
    Duration pack,
    Duration send,
    Duration waiting,
    Duration unpack,
    long bytesSent,
    long bytesReceived,
    long bytesLocal,
    long messagesSent) {}
