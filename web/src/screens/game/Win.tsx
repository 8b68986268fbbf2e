import { timestampMs } from "@bufbuild/protobuf/wkt";
import type { JSX } from "preact";

import { useAction } from "../../components/hooks";
import { startGame } from "../../connection/sessions";
import type { Session } from "../../generated/hanoi/v1/hanoi_pb";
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

export function useNextGame({ puzzle, shared }: Session): NextGame {
  const { trouble, run } = useAction();
  const start = (wanted: Parameters<typeof startGame>[0]["puzzle"]): void =>
    run(() => startGame({ puzzle: wanted, shared }));
  const { disks = MOST_DISKS, pegs, rules, allowReverse, start: from, goal } = puzzle ?? {};
  const [fromPeg, toPeg] = [from, goal].map((position) => towerPeg(parsePosition(position ?? "")));
  const scramble = fromPeg === undefined ? randomSeed() : undefined;
  const larger = (): void =>
    start({ disks: disks + 1, pegs, rules, allowReverse, fromPeg, toPeg, scramble });
  const hasLarger = toPeg !== undefined && disks < MOST_DISKS;
  return { again: () => start(puzzle), larger: hasLarger ? larger : undefined, trouble };
}

export function Win({ session, next }: { session: Session; next: NextGame }): JSX.Element {
  const { moves, optimal, createdAt, solvedAt, stats, puzzle } = session;
  const time = createdAt && solvedAt && (timestampMs(solvedAt) - timestampMs(createdAt)) / 1000;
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
          Play again
        </button>
      </div>
      <div role="alert">{next.trouble && <p class="trouble">{next.trouble}</p>}</div>
    </section>
  );
}
