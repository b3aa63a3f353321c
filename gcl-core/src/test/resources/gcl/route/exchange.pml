/*
 * Two ranks run two exchanges for a few steps, by PipeLink or StraightLink. docs/protocols.md says
 * what is checked. Each access to shared memory is a transition of its own.
 */
#define RING 0
#define BUFFERS 1
#define STRAIGHT 2

#ifndef ROUTE_A
#define ROUTE_A RING
#endif
#ifndef ROUTE_B
#define ROUTE_B STRAIGHT
#endif
#ifndef STEPS
#define STEPS 3 /* the third is the first to fill a buffer again */
#endif
#ifndef CHUNKS
#define CHUNKS 2
#endif
#define RING_SLOTS (CHUNKS - 1) /* so that the ring fills */
#define BUFFER_SLOTS (2 * CHUNKS)

/* Faults that ModelTest seeds with -DFAULT=NAME, and that spin must find. */
#define PUBLISH_BEFORE_PACK 1
#define FREE_BEFORE_UNPACK 2
#define TRUST_LAST_STEP 3
#define SPLIT_ON_RING 4
#define COPY_BEFORE_BEGUN 5
#define END_WHILE_READ 6
#define NO_DELIVERY 7
#ifndef FAULT
#define FAULT 0
#endif

typedef Pipe { byte written, read; byte slot[BUFFER_SLOTS] }
typedef Inflow { byte begun, claimed, copied }

/* One rank's side of one exchange, as far as the other rank can reach it. */
typedef Side {
  byte owned;         /* the step whose values the owned cells hold, or 0 for rubbish */
  byte ghost[CHUNKS]; /* what VALUE gives, or 0 */
  byte flying;        /* the step between whose begin and end the rank is, or 0 */
  byte ended;         /* the last step that it has ended */
  Pipe inbox[2];      /* indexed by RING and BUFFERS */
  Inflow inflow
}
Side side[4];

/* Which exchanges are split in a step: chosen by the first rank to get there, plus 1. */
byte forms[STEPS + 1];

#define me _pid
#define OWN(e) side[2 * e + me]
#define OTHER(e) side[2 * e + 1 - me]
#define ROUTE(e) (e == 0 -> ROUTE_A : ROUTE_B)
#define VALUE(step, chunk) (step * CHUNKS + chunk)
#define SPLIT(e) ((form >> e) & 1)

#define PIPE(e) (ROUTE(e) == RING && (!SPLIT(e) || FAULT == SPLIT_ON_RING) -> RING : BUFFERS)
#define SLOTS(e) (PIPE(e) == RING -> RING_SLOTS : BUFFER_SLOTS)
#define IN(e) OWN(e).inbox[PIPE(e)]
#define OUT(e) OTHER(e).inbox[PIPE(e)]
#define KNOWN_READ(e) knownRead[2 * e + PIPE(e)]

#define CAN_GIVE(e) (ROUTE(e) != STRAIGHT && OWN(e).flying && packed[e] < CHUNKS && \
  (OUT(e).written - KNOWN_READ(e) < SLOTS(e) || OUT(e).written - OUT(e).read < SLOTS(e)))
#define CAN_TAKE(e) (ROUTE(e) != STRAIGHT && OWN(e).flying && unpacked[e] < CHUNKS && \
  IN(e).written > IN(e).read)
#define CAN_CLAIM(e, to) (ROUTE(e) == STRAIGHT && OWN(e).flying && \
  (OTHER(e).inflow.begun >= step || FAULT == COPY_BEFORE_BEGUN) && \
  to.inflow.claimed < step * CHUNKS)
#define CAN_DELIVER(e) (FAULT != NO_DELIVERY && CAN_CLAIM(e, OTHER(e)))
#define DONE(e) (ROUTE(e) != STRAIGHT -> (packed[e] == CHUNKS && unpacked[e] == CHUNKS) : \
  (OWN(e).inflow.copied >= step * CHUNKS && \
   (OTHER(e).inflow.copied >= step * CHUNKS || FAULT == END_WHILE_READ)))

/* PipeLink.give */
inline give(e) {
  d_step {
    CAN_GIVE(e) ->
    at = OUT(e).written % SLOTS(e);
    KNOWN_READ(e) = (OUT(e).written - KNOWN_READ(e) < SLOTS(e) -> KNOWN_READ(e) : OUT(e).read)
  }
#if FAULT == PUBLISH_BEFORE_PACK
  OUT(e).written++;
#endif
  d_step { OUT(e).slot[at] = VALUE(OWN(e).owned, packed[e]); packed[e]++; at = 0 }
#if FAULT != PUBLISH_BEFORE_PACK
  OUT(e).written++
#endif
}

/* PipeLink.take: one chunk, or all that are left, backwards, once nothing else remains to do. */
inline take(e) {
  d_step {
    CAN_TAKE(e) ->
    count = (IN(e).written - IN(e).read >= CHUNKS - unpacked[e] && packed[e] == CHUNKS ->
      CHUNKS - unpacked[e] : 1);
    at = count
  }
#if FAULT == FREE_BEFORE_UNPACK
  IN(e).read = IN(e).read + count;
#define SLOT(e) IN(e).slot[(IN(e).read - count + at) % SLOTS(e)]
#else
#define SLOT(e) IN(e).slot[(IN(e).read + at) % SLOTS(e)]
#endif
  do
  :: d_step { at > 0 -> at--; OWN(e).ghost[unpacked[e] + at] = SLOT(e); SLOT(e) = 0 }
  :: at == 0 -> break
  od;
  atomic {
#if FAULT != FREE_BEFORE_UNPACK
    IN(e).read = IN(e).read + count;
#endif
    unpacked[e] = unpacked[e] + count;
    count = 0
  }
}

/* StraightLink.copyOne. Counts only rise, so what the guard has read stays true until the claim. */
inline copyOne(guard, from, to) {
  d_step { guard -> at = to.inflow.claimed % CHUNKS; to.inflow.claimed++ }
  d_step {
    assert(from.flying == step && to.flying == step && to.ghost[at] == 0);
    to.ghost[at] = VALUE(from.owned, at);
    at = 0
  }
  to.inflow.copied++
}

/* Schedule.advance, with the pieces of work in any order. It blocks if there is none. */
inline advance(e) {
  if
  :: give(e)
  :: take(e)
  :: copyOne(CAN_CLAIM(e, OWN(e)), OTHER(e), OWN(e))
  :: copyOne(CAN_DELIVER(e), OWN(e), OTHER(e))
  fi
}

/* The solver writes its cells, and then Link.start. */
inline start(e) {
  atomic {
    OWN(e).owned = step;
    OWN(e).flying = step;
    if
    :: ROUTE(e) == STRAIGHT -> skip
    :: else ->
       at = (FAULT == TRUST_LAST_STEP -> 0 : CHUNKS);
       if
       :: OUT(e).written - at > KNOWN_READ(e) -> KNOWN_READ(e) = OUT(e).written - at
       :: else -> skip
       fi;
       at = 0
    fi
  }
  OWN(e).inflow.begun = step
}

/* Flight.begin, which gives all that it can and never waits. */
inline begin(e) {
  start(e);
  do
  :: give(e)
  :: copyOne(CAN_CLAIM(e, OWN(e)), OTHER(e), OWN(e))
  :: !CAN_GIVE(e) && !CAN_CLAIM(e, OWN(e)) -> break
  od
}

/* Progress.await, which advances all open exchanges. Then the solver reads and overwrites. */
inline end(e) {
  do
  :: advance(0)
  :: advance(1)
  :: DONE(e) -> break
  od;
  atomic {
    for (at : 0 .. CHUNKS - 1) {
      assert(OWN(e).ghost[at] == VALUE(step, at));
      OWN(e).ghost[at] = 0
    }
    at = 0;
    OWN(e).owned = 0;
    OWN(e).flying = 0;
    OWN(e).ended = step;
    packed[e] = 0;
    unpacked[e] = 0
  }
}

active [2] proctype rank() {
  byte step, form, next, at, count;
  byte packed[2], unpacked[2], knownRead[4];

  for (step : 1 .. STEPS) {
    atomic {
      if
      :: forms[step] == 0 -> select (form : 0 .. 3); forms[step] = form + 1
      :: else -> form = forms[step] - 1; forms[step] = 0
      fi
    }
    for (next : 0 .. 1) {
      if
      :: SPLIT(next) -> begin(next)
      :: else -> skip
      fi
    }

    /* Rank 0 may compute, with no call of the library, until rank 1 has ended both. */
    if
    :: me == 0 && form == 3 -> OTHER(0).ended >= step && OTHER(1).ended >= step
    :: true
    fi;

    /* Blocking exchanges come in one order on both ranks; each rank puts its ends anywhere. */
    do
    :: OWN(0).ended == step && OWN(1).ended == step -> break
    :: else ->
       atomic {
         if
         :: OWN(0).ended < step -> next = 0
         :: OWN(1).ended < step && (form != 0 || OWN(0).ended == step) -> next = 1
         fi
       }
       if
       :: SPLIT(next) -> skip
       :: else -> start(next)
       fi;
       end(next)
    od
  }
}
