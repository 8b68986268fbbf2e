import type { JSX } from "preact";

import * as words from "../words";

interface Props {
  /** How many of the moves have been played. */
  step: number;
  length: number;
  onStep: (step: number) => void;
  /** What one step is called. */
  noun?: "move" | "step";
}

/** Goes back and forth through a list of moves. */
export function Stepper({ step, length, onStep, noun = "move" }: Props): JSX.Element {
  const button = (name: string, path: string, to: number): JSX.Element => {
    const isIdle = to === step || to < 0 || to > length;
    return (
      <button
        type="button"
        aria-label={name}
        aria-disabled={isIdle}
        onClick={() => isIdle || onStep(to)}
      >
        <svg viewBox="0 0 16 16" aria-hidden="true">
          <path d={path} />
        </svg>
      </button>
    );
  };
  return (
    <div class="stepper">
      {button("To the start", "M12 3 7 8l5 5M4 3v10", 0)}
      {button(`Previous ${noun}`, "M10.5 3l-5 5 5 5", step - 1)}
      <input
        type="range"
        aria-label={noun === "move" ? "Move" : "Step"}
        aria-valuetext={`${words.number(step)} of ${words.number(length)}`}
        min={0}
        max={length}
        value={step}
        onInput={(event) => onStep(event.currentTarget.valueAsNumber)}
      />
      {button(`Next ${noun}`, "M5.5 3l5 5-5 5", step + 1)}
      {button("To the end", "M4 3l5 5-5 5M12 3v10", length)}
    </div>
  );
}
