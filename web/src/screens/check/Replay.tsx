import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";

import { Board } from "../../components/Board";
import { useAutoplay } from "../../components/hooks";
import { Stepper } from "../../components/Stepper";
import { Window } from "../../components/Window";
import type { CheckTextResponse } from "../../generated/hanoi/v1/hanoi_pb";
import { after, parsePosition } from "../../state/position";
import * as words from "../../words";

const MOVE_MS = 550;
/** Only so much of a line is shown. */
const LONGEST_LINE = 2000;

/** The moves that were read, on a board beside their text. */
export function Replay(props: {
  text: string;
  reply: CheckTextResponse;
  hasGoal: boolean;
}): JSX.Element | null {
  const { verdict, moves, puzzle } = props.reply;
  const { accepted = 0n, refusal } = verdict?.partial ?? verdict ?? {};
  const lines = useMemo(() => props.text.split(/\r\n|\r|\n/), [props.text]);
  const legal = useMemo(
    () => moves.slice(0, Number(accepted)).flatMap((it) => it.move ?? []),
    [moves],
  );
  // The refused move is a step of its own, in which nothing moves.
  const length = Math.min(legal.length + (refusal ? 1 : 0), moves.length);
  const [step, setStep] = useState(length);
  const { isPlaying, toggle } = useAutoplay(step, length, setStep, MOVE_MS);
  if (!puzzle || length === 0) return null;

  const { move, line = 0n } = moves[step - 1] ?? {};
  const isRefused = step > legal.length;
  const stacks = after(parsePosition(puzzle.start), legal.slice(0, step));
  const disk = move && (move.disk || stacks[(isRefused ? move.fromPeg : move.toPeg) - 1]?.at(-1));
  const row = (number: number): JSX.Element => {
    const text = lines[number - 1] ?? "";
    return (
      <>
        <small>{number}</small>
        <bdi>{text.length > LONGEST_LINE ? `${text.slice(0, LONGEST_LINE)}…` : text}</bdi>
      </>
    );
  };
  return (
    <section class="card replay" aria-label="Replay">
      <div>
        <Board
          stacks={stacks}
          goal={props.hasGoal ? parsePosition(puzzle.goal) : undefined}
          refused={{ peg: isRefused ? move?.toPeg : undefined, id: step }}
        />
        <p class={`notice ${isRefused ? "trouble" : ""}`} aria-live="polite">
          {move
            ? `Move ${words.number(step)}: ${words.move({ ...move, disk: disk ?? 0 })}`
            : "The start"}
          {isRefused && " is refused"}.
        </p>
        <div class="row">
          <button type="button" onClick={toggle}>
            {isPlaying ? "Pause" : "Replay"}
          </button>
          <Stepper {...{ step, length }} onStep={setStep} />
        </div>
        {accepted > moves.length && (
          <small>Only the first {words.counted(moves.length, "move")} are replayed.</small>
        )}
      </div>
      <Window
        label="The text"
        class={`text ${isRefused ? "refused" : ""}`}
        length={lines.length}
        current={Number(line)}
        row={row}
      />
    </section>
  );
}
