/** The controls of a form about a puzzle. */

import type { JSX } from "preact";

import type { Form } from "../state/puzzleForm";

export interface Bound {
  form: Form;
  change: (values: Partial<Form>) => void;
}

interface FieldProps extends Bound {
  name: keyof Form;
  label: string;
  help?: string;
}

const RULES = [
  ["classic", "Classic", "A disk may go from any peg to any other."],
  ["adjacent", "Adjacent", "A disk may go only to the next peg, left or right. Three pegs."],
  ["cyclic", "Cyclic", "A disk may go only from A to B, B to C, or C to A. Three pegs."],
] as const;

export function Input(
  props: FieldProps & { limits?: [number, number]; placeholder?: string },
): JSX.Element {
  const { form, change, name, label, help, limits, placeholder } = props;
  const kind = limits && { type: "number", min: limits[0], max: limits[1], required: true };
  return (
    <label class="field">
      <span>{label}</span>
      <input
        {...{ name, placeholder, ...kind }}
        autocomplete="off"
        autocapitalize="off"
        value={form[name]}
        onInput={(event) => change({ [name]: event.currentTarget.value })}
      />
      {help && <small>{help}</small>}
    </label>
  );
}

export function Select(props: FieldProps & { options: [string, string][] }): JSX.Element {
  const { form, change, name, label, options } = props;
  return (
    <label class="field">
      <span>{label}</span>
      <select
        value={form[name]}
        onChange={(event) => change({ [name]: event.currentTarget.value })}
      >
        {options.map(([value, text]) => (
          <option value={value}>{text}</option>
        ))}
      </select>
    </label>
  );
}

interface ChoiceProps {
  /** Radio buttons of one group exclude each other. With none, it is a checkbox. */
  group?: string;
  label: string;
  help: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}

export function Choice({ group, label, help, checked, onChange }: ChoiceProps): JSX.Element {
  return (
    <label class="choice">
      <input
        type={group ? "radio" : "checkbox"}
        name={group}
        checked={checked}
        onChange={(event) => onChange(event.currentTarget.checked)}
      />
      <span>{label}</span>
      <small>{help}</small>
    </label>
  );
}

export function SizeFields(bound: Bound): JSX.Element {
  return (
    <div class="pair">
      <Input
        {...bound}
        name="disks"
        label="Disks"
        limits={[1, 64]}
        help="1 to 64. Each one more makes it harder."
      />
      <Input
        {...bound}
        name="pegs"
        label="Pegs"
        limits={[3, 8]}
        help="3 to 8. Each one more makes it shorter."
      />
    </div>
  );
}

export function RuleFields({ form, change }: Bound): JSX.Element {
  return (
    <fieldset>
      <legend>Rules</legend>
      {RULES.map(([rules, label, help]) => (
        <Choice
          group="rules"
          {...{ label, help }}
          checked={form.rules === rules}
          onChange={() => change({ rules })}
        />
      ))}
      <Choice
        label="No reversing"
        help="A disk may not go straight back to the peg that it just left."
        checked={form.allow_reverse !== "true"}
        onChange={(isOn) => change({ allow_reverse: isOn ? "" : "true" })}
      />
    </fieldset>
  );
}

export function ScrambleField({ form, change }: Bound): JSX.Element {
  return (
    <Choice
      label="Scrambled start"
      help="The disks start spread over the pegs at random."
      checked={form.scramble === "true"}
      onChange={(isOn) => change({ scramble: isOn ? "true" : "" })}
    />
  );
}
