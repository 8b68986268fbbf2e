import type { JSX } from "preact";
import { useLayoutEffect } from "preact/hooks";

import { Board } from "../../components/Board";
import { useAutoplay } from "../../components/hooks";
import { Stepper } from "../../components/Stepper";
import type { ExplainSolutionResponse } from "../../generated/hanoi/v1/hanoi_pb";
import { after, parsePosition } from "../../state/position";
import { Tree } from "./Tree";

const STEP_MS = 900;
const LONGEST_CODE_ABOVE_TREE = 10;

interface Props {
  explanation: ExplainSolutionResponse;
  /** How many steps have been taken. */
  step: number;
  onStep: (step: number) => void;
}

/** The code, the state, the board and the tree, after one step. */
export function Walkthrough({ explanation, step, onStep }: Props): JSX.Element {
  const { steps, code, puzzle, tree, idea, stateTitle } = explanation;
  const [now, length] = [steps[step - 1], steps.length];
  const { isPlaying, toggle, pause } = useAutoplay(step, length, onStep, STEP_MS);

  const goTo = (target: number): void => {
    pause();
    onStep(Math.max(Math.min(target, length), 0));
  };
  const over = (): void => goTo(step + (steps[step]?.length ?? 0));
  const toMove = (): void => goTo(steps.findIndex((it, at) => at >= step && it.move) + 1 || length);
  const [forwards, back] = [(): void => goTo(step + 1), (): void => goTo(step - 1)];
  // A presenter's remote sends Page Down and Page Up.
  useKeys({
    ...{ arrowright: forwards, pagedown: forwards, arrowleft: back, pageup: back },
    ...{ home: () => goTo(0), end: () => goTo(length), o: over, m: toMove, " ": toggle },
  });

  const isLong = code.length > LONGEST_CODE_ABOVE_TREE && tree.length > 0;
  const played = steps.slice(0, step).flatMap((it) => it.move ?? []);
  const isMarked = (line: number): boolean =>
    !!now && now.firstLine <= line && line <= now.lastLine;
  return (
    <>
      <div class="transport row">
        <button type="button" onClick={toggle}>
          {isPlaying ? "Pause" : "Play"}
        </button>
        <button type="button" onClick={over} title="Key: O">
          Over a call
        </button>
        <button type="button" onClick={toMove} title="Key: M">
          Next move
        </button>
        <Stepper {...{ step, length }} noun="step" onStep={goTo} />
      </div>
      <p class="narration" role="status">
        <small>
          Step {step} of {length}
        </small>{" "}
        {now?.text ?? idea}
      </p>
      <section class={`card code ${isLong ? "long" : ""}`} aria-label="Code">
        <ol>
          {code.map((line, at) => (
            <li aria-current={isMarked(at + 1) && "step"}>{line}</li>
          ))}
        </ol>
      </section>
      <Board
        stacks={after(parsePosition(puzzle?.start ?? ""), played)}
        goal={parsePosition(puzzle?.goal ?? "")}
      />
      <section
        class="card state"
        style={{ "--rows": Math.max(...steps.map((it) => it.state.length)) }}
      >
        <h2>{stateTitle}</h2>
        <ol>
          {now?.state.map(({ text, current }) => (
            <li aria-current={current && "step"}>{text}</li>
          ))}
        </ol>
      </section>
      {tree.length > 0 && <Tree nodes={tree} step={step} onStep={goTo} />}
    </>
  );
}

function useKeys(actions: Record<string, (() => void) | undefined>): void {
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const { key, target } = event;
      const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
      // Space presses a button, and opens a list.
      const isTaken = key === " " && target instanceof Element && target.matches("button, select");
      const action = hasModifier || isTaken ? undefined : actions[key.toLowerCase()];
      if (action) event.preventDefault();
      action?.();
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  });
}
