/*
 * Two ranks run two exchanges for a few steps, by SlotLink or StraightLink. docs/contributing/protocols.md says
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
#ifndef BY_PLANES
#define BY_PLANES 0 /* which Division the straight route has; 1 needs an even CHUNKS */
#endif
#define RING_LEAD (CHUNKS - 1) /* so that the ring fills */
#define SHARE (BY_PLANES -> CHUNKS / 2 : CHUNKS)

/* Faults that ModelTest seeds with -DFAULT=NAME, and that spin must find. */
#define PUBLISH_BEFORE_PACK 1
#define LEAD_TOO_FAR 2
#define KEEP_OWN_SLOTS 3
#define SPLIT_ON_RING 4
#define COPY_BEFORE_BEGUN 5
#define END_WHILE_READ 6
#define NO_HELP 7
#ifndef FAULT
#define FAULT 0
#endif

typedef Half { byte sent; byte slot[CHUNKS] }
typedef DirectCopyState { byte begun, claimed, copied }

/* One rank's side of one exchange, as far as the other rank can reach it. */
typedef Side {
  byte owned;         /* the step whose values the owned cells hold, or 0 for rubbish */
  byte ghost[CHUNKS]; /* what VALUE gives, or 0 */
  byte flying;        /* the step between whose begin and end the rank is, or 0 */
  byte ended;         /* the last step that it has ended */
  Half half[2];       /* indexed by RING and BUFFERS */
  DirectCopyState direct
}
Side side[4];

/* Which exchanges are split in a step: chosen by the first rank to get there, plus 1. */
byte forms[STEPS + 1];

#define me _pid
#define SIDE(e, rank) side[2 * e + (rank)]
#define OWN(e) SIDE(e, me)
#define OTHER(e) SIDE(e, 1 - me)
#define ROUTE(e) (e == 0 -> ROUTE_A : ROUTE_B)
#define VALUE(step, chunk) (step * CHUNKS + chunk)
#define SPLIT(e) ((form >> e) & 1)

#define SLOTS_OF(e) (ROUTE(e) == RING && (!SPLIT(e) || FAULT == SPLIT_ON_RING) -> RING : BUFFERS)
#define LEAD(e) (SLOTS_OF(e) == RING -> RING_LEAD : CHUNKS)
#define SENT(e, rank) SIDE(e, rank).half[SLOTS_OF(e)].sent
#define BEFORE(e) (SENT(e, me) - packed[e])

/* Where a rank sends the chunk that has count others before it. */
#define LAP(e, count) (FAULT == KEEP_OWN_SLOTS -> 0 : (count) / LEAD(e))
#define SLOT(e, rank, count) \
  SIDE(e, (rank + LAP(e, count)) % 2).half[SLOTS_OF(e)].slot[(count) % LEAD(e)]

#define CAN_GIVE(e) (ROUTE(e) != STRAIGHT && OWN(e).flying && packed[e] < CHUNKS && \
  packed[e] < unpacked[e] + LEAD(e) + (FAULT == LEAD_TOO_FAR))
#define CAN_TAKE(e) (ROUTE(e) != STRAIGHT && OWN(e).flying && unpacked[e] < CHUNKS && \
  SENT(e, 1 - me) > BEFORE(e) + unpacked[e])
#define CAN_CLAIM(e, rank) (ROUTE(e) == STRAIGHT && OWN(e).flying && \
  (OTHER(e).direct.begun >= step || FAULT == COPY_BEFORE_BEGUN) && \
  SIDE(e, rank).direct.claimed < step * SHARE)
#define CAN_HELP(e) (FAULT != NO_HELP && CAN_CLAIM(e, 1 - me))
#define DONE(e) (ROUTE(e) != STRAIGHT -> (packed[e] == CHUNKS && unpacked[e] == CHUNKS) : \
  (OWN(e).direct.copied >= step * SHARE && \
   (OTHER(e).direct.copied >= step * SHARE || FAULT == END_WHILE_READ)))

/* SlotLink.give */
inline give(e) {
  d_step { CAN_GIVE(e) -> at = SENT(e, me) }
#if FAULT == PUBLISH_BEFORE_PACK
  SENT(e, me)++;
#endif
  SLOT(e, me, at) = VALUE(OWN(e).owned, packed[e]);
  d_step { SENT(e, me) = at + 1; packed[e]++; at = 0 }
}

/* SlotLink.take: one chunk, or all that are left, backwards, once nothing else remains to do. */
inline take(e) {
  d_step {
    CAN_TAKE(e) ->
    count = (SENT(e, 1 - me) >= BEFORE(e) + CHUNKS && packed[e] == CHUNKS ->
      CHUNKS - unpacked[e] : 1);
    at = count
  }
  do
  :: d_step {
       at > 0 -> at--;
       OWN(e).ghost[unpacked[e] + at] = SLOT(e, 1 - me, BEFORE(e) + unpacked[e] + at);
       SLOT(e, 1 - me, BEFORE(e) + unpacked[e] + at) = 0
     }
  :: at == 0 -> break
  od;
  atomic { unpacked[e] = unpacked[e] + count; count = 0 }
}

inline copy(e, into) {
  d_step {
    assert(OWN(e).flying == step && OTHER(e).flying == step && SIDE(e, into).ghost[at] == 0);
    SIDE(e, into).ghost[at] = VALUE(SIDE(e, 1 - (into)).owned, at)
  }
}

/* StraightLink.doOne. Counts only rise, so what the guard has read stays true until the claim. */
inline doOne(guard, e, whose) {
  d_step {
    guard ->
    at = SIDE(e, whose).direct.claimed % SHARE + BY_PLANES * (whose) * SHARE;
    SIDE(e, whose).direct.claimed++
  }
  copy(e, whose);
#if BY_PLANES
  copy(e, 1 - (whose));
#endif
  d_step { SIDE(e, whose).direct.copied++; at = 0 }
}

/* HostExecutor.advance, with the pieces of work in any order. It blocks if there is none. */
inline advance(e) {
  if
  :: give(e)
  :: take(e)
  :: doOne(CAN_CLAIM(e, me), e, me)
  :: doOne(CAN_HELP(e), e, 1 - me)
  fi
}

/* The solver writes its cells, and then Link.start. */
inline start(e) {
  d_step { OWN(e).owned = step; OWN(e).flying = step }
  OWN(e).direct.begun = step
}

/* Step.begin, which gives all that it can, may take what has come, and never waits. */
inline begin(e) {
  start(e);
  do
  :: advance(e)
  :: !CAN_GIVE(e) && !CAN_CLAIM(e, me) -> break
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
  byte packed[2], unpacked[2];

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
