import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";

import { useAction } from "../../components/hooks";
import { startGame } from "../../connection/sessions";
import type { Game } from "../../state/game";
import { parsePosition, towerPeg } from "../../state/position";
import { randomSeed } from "../../state/puzzleForm";
import * as words from "../../words";

const MOST_DISKS = 64;

export interface NextGame {
  again: () => void;
  /** Undefined where there is no next size. */
  larger?: () => void;
  trouble: string;
}

export function useNextGame(game: Game): NextGame {
  const { puzzle, shared } = game.session;
  const { trouble, run } = useAction();
  const start = (wanted: Parameters<typeof startGame>[0]["puzzle"]): void =>
    run(() => startGame({ puzzle: wanted, shared }));
  const { disks = MOST_DISKS, pegs, rules, allowReverse, start: from, goal } = puzzle ?? {};
  const [fromPeg, toPeg] = [from, goal].map((position) => towerPeg(parsePosition(position ?? "")));
  const scramble = fromPeg === undefined ? randomSeed() : undefined;
  const larger = (): void =>
    start({ disks: disks + 1, pegs, rules, allowReverse, fromPeg, toPeg, scramble });
  const hasLarger = toPeg !== undefined && disks < MOST_DISKS;
  // Another try at set work counts only in its own session.
  const again = (): void => (isOwnWork(game) ? game.undo("all") : start(puzzle));
  return { again, larger: hasLarger ? larger : undefined, trouble };
}

function isOwnWork(game: Game): boolean {
  return game.session.assigned && game.canWrite;
}

export function Win({ game, next }: { game: Game; next: NextGame }): JSX.Element {
  const {
    moves,
    optimal,
    createdAt,
    startedAt = createdAt,
    solvedAt,
    stats,
    puzzle,
  } = game.session;
  const time = startedAt && solvedAt && (timestampMs(solvedAt) - timestampMs(startedAt)) / 1000;
  const extra = optimal === undefined ? undefined : moves - BigInt(optimal);
  const against = extra && extra > 0n ? `, ${words.number(extra)} more than the fewest` : "";
  return (
    <section class="card win">
      <h2>Solved</h2>
      <p>
        {words.counted(moves, "move")}
        {extra === 0n ? ", the fewest possible" : against}.<br />
        {words.duration(time ?? 0)}, {words.counted(stats?.hints ?? 0, "hint")}
        {stats?.solutions ? ", with the solver" : ""}.
      </p>
      <div class="row">
        {next.larger && (
          <button type="button" class="primary" onClick={next.larger}>
            Try {words.counted((puzzle?.disks ?? 0) + 1, "disk")}
          </button>
        )}
        <button type="button" onClick={next.again}>
          {isOwnWork(game) ? "Try again" : "Play again"}
        </button>
      </div>
      <div role="alert">{next.trouble && <p class="trouble">{next.trouble}</p>}</div>
    </section>
  );
}
