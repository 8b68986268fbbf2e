import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";

import { useTitle } from "../../components/hooks";
import { api } from "../../connection/api";
import { untilAnswered } from "../../connection/retry";
import type { CheckTextResponse } from "../../generated/hanoi/v1/hanoi_pb";
import { BLANK_FORM, checkRequest, type Form } from "../../state/puzzleForm";
import * as words from "../../words";
import { CheckOptions } from "./CheckOptions";
import { Replay } from "./Replay";
import { VerdictCard } from "./VerdictCard";

/** The server's limit. A browser would report a longer upload as a broken connection. */
const MOST_BYTES = 4 << 20;
const TOO_LONG = "This is more than 4 MiB. Check it with the command line: hanoi check FILE.";

interface Checked {
  /** Differs for each check, so that its replay starts afresh. */
  id: number;
  text: string;
  reply: CheckTextResponse;
}

export function CheckScreen(): JSX.Element {
  useTitle("Check");
  const [form, setForm] = useState(BLANK_FORM);
  const [text, setText] = useState("");
  const [checked, setChecked] = useState<Checked>();
  const [trouble, setTrouble] = useState("");
  const latest = useRef(0);
  const fields = useRef<HTMLFormElement>(null);

  /** A verdict is never left standing beside a text or a puzzle that it is not about. */
  const forget = (): number => {
    setChecked(undefined);
    setTrouble("");
    return ++latest.current;
  };
  const check = async (form: Form, text: string): Promise<void> => {
    const id = forget();
    if (!fields.current?.reportValidity()) return;
    if (new Blob([text]).size > MOST_BYTES) return setTrouble(TOO_LONG);
    const request = checkRequest(form, text);
    try {
      const reply = await untilAnswered((options) => api.checkText(request, options));
      if (id !== latest.current) return;
      if (reply.strict === request.strict) setChecked({ id, text, reply });
      else setTrouble("This server is too old to read strictly.");
    } catch (error) {
      if (id === latest.current) setTrouble(words.failure(error));
    }
  };
  const change = (values: Partial<Form>): void => {
    forget();
    setForm({ ...form, ...values });
  };
  const tryWith = (suggested: Partial<Form>): void => {
    // Positions would overrule the size or the goal that is suggested.
    const cleared = suggested.disks ? { start: "", goal: "" } : suggested.to ? { goal: "" } : {};
    const values = { ...cleared, ...suggested };
    change(values);
    void check({ ...form, ...values }, text);
  };
  const open = (file?: File): void => {
    if (!file) return;
    forget();
    if (file.size > 2 * MOST_BYTES) return setTrouble(TOO_LONG);
    // Unlike `file.text()`, this follows a byte order mark, as in what PowerShell saves.
    const reader = new FileReader();
    reader.onload = () => {
      setText(reader.result as string);
      void check(form, reader.result as string);
    };
    reader.onerror = () => setTrouble("This file cannot be read.");
    reader.readAsText(file);
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    void check(form, text);
  };
  const drop = (event: DragEvent): void => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    open(event.dataTransfer.files[0]);
  };

  const verdict = checked?.reply.verdict;
  return (
    <div class="check" onDragOver={drop} onDrop={drop}>
      <form ref={fields} class="card" onSubmit={submit}>
        <h1>Check a solution</h1>
        <label class="field">
          <span>Moves</span>
          <textarea
            rows={8}
            spellcheck={false}
            placeholder={
              "Paste a program’s output or a model’s reply, or drop a file here.\n\nA -> C\nA -> B"
            }
            value={text}
            onInput={(event) => {
              forget();
              setText(event.currentTarget.value);
            }}
          />
        </label>
        <div class="row apart">
          <button class="primary">Check</button>
          <input
            type="file"
            aria-label="Or open a file"
            onChange={(event) => open(event.currentTarget.files?.[0])}
          />
        </div>
        <CheckOptions {...{ form, change }} />
      </form>
      <div class="results">
        <div role="status" aria-live="polite">
          {trouble && <p class="card trouble">{trouble}</p>}
          {verdict && <VerdictCard key={checked.id} {...{ verdict, tryWith }} />}
        </div>
        {checked && (
          <Replay
            key={checked.id}
            text={checked.text}
            reply={checked.reply}
            hasGoal={form.to !== "any"}
          />
        )}
        {!checked && !trouble && <p class="awaiting">The verdict and a replay will appear here.</p>}
      </div>
    </div>
  );
}
