/** One session as a player sees it: what the server has said, and what the player is doing. */

import { api } from "../connection/api";
import { reasonOf } from "../connection/errors";
import { untilAnswered } from "../connection/retry";
import { fetchSessionAt } from "../connection/sessions";
import { watch } from "../connection/watch";
import {
  ErrorReason,
  type Move,
  type Session,
  type SessionEvent,
  SessionStatus,
  WatchEnd,
} from "../generated/hanoi/v1/hanoi_pb";
import * as words from "../words";
import { History } from "./history";
import { after, isSameStep, parsePosition, type Stacks, type Step } from "./position";
import { Solver } from "./solver";
import { Store } from "./store";
import { type Write, WriteQueue } from "./writes";

/** Faster moves than this many a second are not told one by one. */
const FASTEST_TOLD = 2;

/** The last thing that the player was told. */
export interface Notice {
  text: string;
  isTrouble: boolean;
  /** Differs from one notice to the next, so that the same words are spoken again. */
  id: number;
  /** The peg that refused a disk. */
  peg?: number;
}

export class Game extends Store {
  readonly history = new History();
  readonly solver = new Solver();
  notice: Notice = { text: "", isTrouble: false, id: 0 };
  picked?: number;
  hint?: Move;
  /** The session is gone, or can no longer be followed. */
  hasEnded = false;

  readonly #writes: WriteQueue = new WriteQueue({
    accepted: (write, session) => {
      const event = "moves" in write ? { count: write.moves.length } : { undone: write.undo };
      this.#advance(session, words.ownWrite(session, event));
    },
    refused: (write, refusal, dropped) => {
      const peg = "moves" in write ? write.moves[Number(refusal.index) - 1]?.toPeg : undefined;
      this.#warn(words.refusal(refusal) + words.dropped(dropped), peg);
    },
    failed: (error, dropped) => this.#warn(words.failedWrite(error) + words.dropped(dropped)),
  });

  private constructor(
    public session: Session,
    readonly mayPlay: boolean,
    readonly permittedSteps: Step[],
    readonly hidesNames: boolean,
    /** It stands at an earlier revision, and follows nothing. */
    readonly isPast = false,
  ) {
    super();
    for (const part of [this.history, this.solver]) part.subscribe(() => this.changed());
  }

  static async open(sessionId: string, hidesNames: boolean): Promise<Game> {
    const reply = await untilAnswered((options) => api.getSession({ sessionId }, options));
    if (!reply.session) throw new Error("the reply has no session");
    const { session, mayPlay = true, permittedSteps } = reply;
    const game = new Game(session, mayPlay, permittedSteps, hidesNames && !mayPlay);
    void game.#follow(session);
    return game;
  }

  static async openPast(sessionId: string, revision: bigint, hidesNames: boolean): Promise<Game> {
    const game = new Game(await fetchSessionAt(sessionId, revision), false, [], hidesNames, true);
    await game.history.load(game.session);
    return game;
  }

  get isSolved(): boolean {
    return this.session.status === SessionStatus.SOLVED;
  }

  get canWrite(): boolean {
    return this.mayPlay && !this.hasEnded;
  }

  get unsent(): number {
    return this.#writes.waiting.length;
  }

  /** A move on its way is shown at once, if the server has listed it as legal. */
  get stacks(): Stacks {
    const { waiting, base } = this.#writes;
    const [first] = waiting;
    const isFresh = first && "moves" in first && base?.revision === this.session.revision;
    const isLegal = (step: Step): boolean =>
      this.session.legalMoves.some((legal) => isSameStep(legal, step));
    const ahead = isFresh && first.moves.length === 1 ? first.moves.filter(isLegal) : [];
    return after(parsePosition(this.session.position), ahead);
  }

  /** Picks a peg's top disk, or puts the picked one down there. */
  tap(peg: number): void {
    if (this.picked === undefined) this.pick(peg);
    else if (this.picked === peg) this.putBack();
    else this.move({ fromPeg: this.picked, toPeg: peg });
  }

  pick(peg: number): void {
    if (!this.canWrite) return;
    this.solver.stop();
    const disk = this.stacks[peg - 1]?.at(-1);
    // Behind moves that are still on their way, only the server can tell what the peg will hold.
    if (disk === undefined && this.unsent === 0) return this.#warn(words.emptyPeg(peg), peg);
    this.picked = peg;
    this.#tell(words.picked(peg, this.unsent === 0 ? disk : undefined));
  }

  putBack(): void {
    if (this.picked === undefined) return;
    this.picked = undefined;
    this.#tell("Put back.");
  }

  move(step: Step): void {
    this.#write({ moves: [step] });
  }

  undo(undo: "one" | "all"): void {
    if (this.session.moves > 0n || this.unsent > 0) this.#write({ undo });
    else this.#warn("There is no move to take back.");
  }

  async askForHint(): Promise<void> {
    const sessionId = this.session.id;
    try {
      const { move, session } = await untilAnswered((options) =>
        api.getHint({ sessionId }, options),
      );
      if (!move || session?.revision !== this.session.revision) return;
      this.hint = move;
      this.#tell(`Hint: move ${words.move(move)}.`);
    } catch (error) {
      this.#warn(words.failure(error));
    }
  }

  toggleSolver(): void {
    if (this.solver.isRunning) return this.solver.stop();
    if (!this.canWrite || this.unsent > 0) return;
    this.picked = undefined;
    const play = (moves: Move[]): Promise<boolean> => this.#writes.add({ moves }, this.session);
    this.solver.run(this.session.id, play).catch((error: unknown) => {
      this.#warn(words.failure(error));
    });
  }

  #write(write: Write): void {
    if (!this.canWrite) return;
    this.picked = this.hint = undefined;
    void this.#writes.add(write, this.session);
    this.solver.stop();
  }

  async #follow(opened: Session): Promise<void> {
    try {
      await this.history.load(opened);
      const end = await watch(opened, (events) => this.#take(events));
      this.#end(end === WatchEnd.EXPIRED ? "This game has expired." : words.DELETED);
    } catch (error) {
      // After a restore from a backup, the server may be behind this page.
      if (reasonOf(error) === ErrorReason.FUTURE_REVISION) return location.reload();
      const isGone = reasonOf(error) === ErrorReason.SESSION_NOT_FOUND;
      this.#end(isGone ? words.DELETED : `${words.failure(error)} Reload to try again.`);
    }
  }

  #take(events: SessionEvent[]): void {
    this.history.follow(events);
    for (const event of events) {
      if (!event.session || event.session.revision <= this.session.revision) continue;
      // The watch may bring the player's own write before its reply does.
      const isAwaited = this.unsent > 0 && this.#writes.base?.revision === this.session.revision;
      if (!isAwaited) {
        this.picked = undefined;
        this.solver.stop();
      }
      const told = words.event(this.hidesNames ? { ...event, by: "" } : event);
      this.#advance(event.session, isAwaited ? undefined : told);
    }
  }

  #advance(session: Session, text?: string): void {
    if (session.revision < this.session.revision) return this.changed();
    [this.session, this.hint] = [session, undefined];
    const isRushing = this.solver.isRunning && this.solver.speed > FASTEST_TOLD && !this.isSolved;
    if (text === undefined) this.changed();
    else if (!isRushing) this.#tell(text + words.ending(session));
    else if (this.notice.text !== words.SOLVING) this.#tell(words.SOLVING);
    else this.changed();
  }

  #end(why: string): void {
    this.hasEnded = true;
    this.solver.stop();
    this.#warn(why);
  }

  #tell(text: string, isTrouble = false, peg?: number): void {
    this.notice = { text, isTrouble, peg, id: this.notice.id + 1 };
    this.changed();
  }

  #warn(text: string, peg?: number): void {
    this.picked = undefined;
    this.#tell(text, true, peg);
  }
}
