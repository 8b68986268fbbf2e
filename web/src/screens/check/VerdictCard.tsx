import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";

import { Outcome, type Verdict } from "../../generated/hanoi/v1/hanoi_pb";
import { BLANK_FORM, type Form } from "../../state/puzzleForm";
import * as words from "../../words";

interface Props {
  verdict: Verdict;
  tryWith: (values: Partial<Form>) => void;
}

export function VerdictCard({ verdict, tryWith }: Props): JSX.Element {
  const card = useRef<HTMLElement>(null);
  // On a phone the verdict lies below the form.
  useEffect(() => card.current?.scrollIntoView({ block: "nearest" }), []);
  const { refusal } = verdict;
  const outcome = Outcome[verdict.outcome].toLowerCase();
  return (
    <section ref={card} class={`card verdict ${outcome}`}>
      <h2>{words.sentence(outcome).slice(0, -1)}</h2>
      {refusal && (
        <p>
          <b>
            Move {String(refusal.index)}, on line {String(refusal.line)}:
          </b>{" "}
          {refusal.message}.
        </p>
      )}
      <p>{findings(verdict).join(" ")}</p>
      {verdict.suggestions.map(({ option, value, message }) => (
        <div class="row apart suggestion">
          <span>{words.sentence(message)}</span>
          {value !== undefined && option in BLANK_FORM ? (
            <button type="button" onClick={() => tryWith({ [option]: value })}>
              Try {setting(option, value)}
            </button>
          ) : (
            <small>Set “{option.replace("_", " ")}” under Notation.</small>
          )}
        </div>
      ))}
      {verdict.notes.length > 0 && (
        <ul aria-label="Notes">
          {verdict.notes.map((note) => (
            <li>{words.sentence(note)}</li>
          ))}
        </ul>
      )}
    </section>
  );
}

function setting(option: string, value: string): string {
  if (option === "extract") return "it as a reply";
  if (option === "allow_reverse") return "it with reversing";
  if (option === "disks") return words.counted(value, "disk");
  if (option === "to") return value === "any" ? "any goal" : `the goal ${value}`;
  return `${option.replace("_", " ")} ${value}`;
}

function findings(verdict: Verdict): string[] {
  const { outcome, accepted, firstDetour, firstWrongBoard } = verdict;
  if (outcome === Outcome.UNREADABLE) return [words.sentence(verdict.error)];
  const remaining = words.distance(verdict.remaining, verdict.certainty);
  const found = [
    `${words.counted(accepted, "legal move")}.`,
    outcome !== Outcome.SOLVED && `Remaining: ${remaining}.`,
    `Fewest possible: ${words.distance(verdict.optimal, verdict.optimalCertainty)}.`,
    firstDetour !== undefined && `Move ${firstDetour} was the first to waste a step.`,
    firstWrongBoard !== undefined && `The board printed after move ${firstWrongBoard} is wrong.`,
  ];
  return found.filter((one) => typeof one === "string");
}
