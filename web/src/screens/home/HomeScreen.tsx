import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { Board } from "../../components/Board";
import { Choice, RuleFields, ScrambleField, SizeFields } from "../../components/fields";
import { useAction, useTitle } from "../../components/hooks";
import { startGame } from "../../connection/sessions";
import type { Stacks } from "../../state/position";
import { BLANK_FORM, type Form, puzzleOf } from "../../state/puzzleForm";
import { SessionList, SetWork, useSessions } from "./SessionList";

export function HomeScreen({ caller }: { caller: string }): JSX.Element {
  useTitle("Play");
  const [form, setForm] = useState(BLANK_FORM);
  const [label, setLabel] = useState("");
  const [shared, setShared] = useState(false);
  const { isBusy, trouble, run } = useAction();
  const listing = useSessions();
  const bound = { form, change: (values: Partial<Form>) => setForm({ ...form, ...values }) };
  const start = (event: Event): void => {
    event.preventDefault();
    run(() => startGame({ puzzle: puzzleOf(form), label, shared }));
  };
  return (
    <>
      <SetWork sessions={listing.sessions} />
      <form class="home" onSubmit={start}>
        <section class="hero">
          <h1>Tower of Hanoi</h1>
          <p>
            Move the tower to the last peg, one disk at a time. Never put a disk on a smaller one.
          </p>
          <Board key={`${form.disks} ${form.pegs}`} stacks={tower(form)} />
          <button class="primary large" aria-disabled={isBusy}>
            Play
          </button>
          <div role="alert">{trouble && <p class="trouble">{trouble}</p>}</div>
        </section>
        <section class="card options">
          <h2>Your puzzle</h2>
          <SizeFields {...bound} />
          <RuleFields {...bound} />
          <ScrambleField {...bound} />
          {caller && (
            <Choice
              label="Play together"
              help="Anyone who is signed in may move. Otherwise they can only watch."
              checked={shared}
              onChange={setShared}
            />
          )}
          <label class="field">
            <span>Label, if you like</span>
            <input value={label} onInput={(event) => setLabel(event.currentTarget.value)} />
          </label>
          <button aria-disabled={isBusy}>Start this puzzle</button>
        </section>
        <SessionList {...{ caller, listing }} />
      </form>
    </>
  );
}

/** A picture of the chosen size. What is half typed is drawn as the nearest size that there is. */
function tower(form: Form): Stacks {
  const within = (text: string, least: number, most: number): number =>
    Math.max(least, Math.min(Math.floor(Number(text)) || least, most));
  const [disks, pegs] = [within(form.disks, 1, 64), within(form.pegs, 3, 8)];
  const first = Array.from({ length: disks }, (_, level) => disks - level);
  return Array.from({ length: pegs }, (_, index) => (index === 0 ? first : []));
}
