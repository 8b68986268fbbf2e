import type { JSX } from "preact";
import { useState } from "preact/hooks";

import { RuleFields, ScrambleField, SizeFields } from "../../components/fields";
import { useAction } from "../../components/hooks";
import type { Desk } from "../../state/desk";
import { BLANK_FORM, type Form, puzzleOf } from "../../state/puzzleForm";
import * as words from "../../words";

export function AssignForm({ desk, onDone }: { desk: Desk; onDone: () => void }): JSX.Element {
  const [form, setForm] = useState(BLANK_FORM);
  const [label, setLabel] = useState("");
  const [names, setNames] = useState<string[]>([]);
  const { isBusy, trouble, run } = useAction();
  const bound = { form, change: (values: Partial<Form>) => setForm({ ...form, ...values }) };
  const submit = (event: Event): void => {
    event.preventDefault();
    run(() => desk.assign({ label: label.trim(), puzzle: puzzleOf(form), names }).then(onDone));
  };
  const toggle = (name: string): void =>
    setNames(names.includes(name) ? names.filter((it) => it !== name) : [...names, name]);
  return (
    <form class="card assign" onSubmit={submit}>
      <h2>Set work</h2>
      <label class="field">
        <span>Label</span>
        <input required value={label} onInput={(event) => setLabel(event.currentTarget.value)} />
        <small>What the work is known by, such as week1.</small>
      </label>
      <SizeFields {...bound} />
      <RuleFields {...bound} />
      <ScrambleField {...bound} />
      <details>
        <summary>Only for some students</summary>
        <div class="names">
          {desk.students.map((name) => (
            <label key={name} class="choice">
              <input type="checkbox" checked={names.includes(name)} onChange={() => toggle(name)} />
              <bdi>{name}</bdi>
            </label>
          ))}
        </div>
      </details>
      <div class="row">
        <button class="primary" aria-disabled={isBusy}>
          Set it for {words.counted(names.length || desk.students.length, "student")}
        </button>
        {desk.label !== undefined && (
          <button type="button" onClick={onDone}>
            Cancel
          </button>
        )}
      </div>
      <div role="alert">{trouble && <p class="trouble">{trouble}</p>}</div>
    </form>
  );
}
