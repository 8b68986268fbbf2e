import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import { useLoaded, useTitle } from "../../components/hooks";
import {
  addressOf,
  fetchExplanation,
  isWellFormed,
  type Lesson,
  type Moment,
  momentInAddress,
} from "../../state/moment";
import * as words from "../../words";
import { Walkthrough } from "./Walkthrough";

/** Safari refuses more than a few changes of the address a second, which a held key would make. */
const ADDRESS_DELAY_MS = 120;

/** Each textbook solver: its algorithm, its rules, its name, and the most disks that the server takes. */
const SOLVERS = [
  ["recursive", "classic", "Recursion", 8],
  ["recursive", "adjacent", "Adjacent recursion", 5],
  ["task-stack", "classic", "A stack of tasks", 8],
  ["three-stacks", "adjacent", "Three stacks", 5],
] as const;

export function ExplainScreen(): JSX.Element {
  useTitle("Explain");
  const [moment, setMoment] = useState(momentInAddress);
  useEffect(() => {
    const write = (): void => history.replaceState(null, "", addressOf(moment));
    const timer = setTimeout(write, ADDRESS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [moment]);
  const { lesson } = moment;
  return (
    <div class="explain">
      <Picker lesson={lesson} onPick={(lesson) => setMoment({ lesson, step: 0 })} />
      {isWellFormed(lesson) ? (
        <Loaded
          key={addressOf({ lesson, step: 0 })}
          moment={moment}
          onStep={(step) => setMoment({ lesson, step })}
        />
      ) : (
        <p class="trouble">This link names no puzzle. Choose an algorithm and a number of disks.</p>
      )}
    </div>
  );
}

function Picker(props: { lesson: Lesson; onPick: (lesson: Lesson) => void }): JSX.Element {
  const { lesson, onPick } = props;
  const chosen = SOLVERS.findIndex(
    ([one, rules]) => one === lesson.algorithm && rules === lesson.rules,
  );
  const pick = (index: number, count: number): void => {
    const [algorithm, rules, , most] = SOLVERS[index] ?? SOLVERS[0];
    // Only the pegs of a link that works are kept, since not every solver serves every pair.
    const pegs = index === chosen && isWellFormed(lesson) ? lesson : { from: "", to: "" };
    onPick({ ...pegs, algorithm, rules, disks: String(Math.min(count || 3, most)) });
  };
  const sizes = Array.from({ length: (SOLVERS[chosen] ?? SOLVERS[0])[3] }, (_, index) => index + 1);
  return (
    <div class="picker row">
      <h1>Explain</h1>
      <select
        aria-label="Algorithm"
        value={chosen}
        onChange={(event) => pick(event.currentTarget.selectedIndex, Number(lesson.disks))}
      >
        {SOLVERS.map(([, , name], index) => (
          <option value={index}>{name}</option>
        ))}
      </select>
      <select
        aria-label="Disks"
        value={lesson.disks}
        onChange={(event) => pick(chosen, Number(event.currentTarget.value))}
      >
        {sizes.map((size) => (
          <option value={size}>{words.counted(size, "disk")}</option>
        ))}
      </select>
    </div>
  );
}

function Loaded(props: { moment: Moment; onStep: (step: number) => void }): JSX.Element | null {
  const { value: explanation, error } = useLoaded(() => fetchExplanation(props.moment.lesson));
  if (error) return <p class="trouble">{words.failure(error)}</p>;
  if (!explanation) return null;
  const step = Math.min(props.moment.step, explanation.steps.length);
  return <Walkthrough {...{ explanation, step }} onStep={props.onStep} />;
}
