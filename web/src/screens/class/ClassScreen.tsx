import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

import {
  HIDES_NAMES,
  useAction,
  useLoaded,
  useSetting,
  useStore,
  useTitle,
} from "../../components/hooks";
import { Message } from "../../components/Message";
import { type StudentResult, WorkStatus } from "../../generated/hanoi/v1/hanoi_pb";
import { Desk } from "../../state/desk";
import * as words from "../../words";
import { AssignForm } from "./AssignForm";
import { Grid } from "./Grid";

export function ClassScreen({ isAdmin }: { isAdmin: boolean }): JSX.Element {
  if (isAdmin) return <AdminScreen />;
  return (
    <Message title="For teachers">
      <p>
        This screen sets work, and shows the class. It needs a teacher’s link, which{" "}
        <code>hanoi-server roster</code> prints along with those of the students.
      </p>
      <a href="/">Go to your games</a>
    </Message>
  );
}

function AdminScreen(): JSX.Element | null {
  const label = new URLSearchParams(location.search).get("label") ?? undefined;
  const { value: desk, error } = useLoaded(() => Desk.open(label));
  if (error) return <Message title="No answer">{words.failure(error)}</Message>;
  return desk ? <OpenDesk desk={desk} /> : null;
}

function OpenDesk({ desk }: { desk: Desk }): JSX.Element {
  useStore(desk);
  useTitle("Class");
  const { label } = desk;
  const [isSetting, setIsSetting] = useState(false);
  useEffect(() => {
    history.replaceState(
      null,
      "",
      label === undefined ? "/class" : `?${new URLSearchParams({ label })}`,
    );
  }, [label]);
  return (
    <div class="desk">
      {label === undefined || isSetting ? (
        <>
          <h1>Class</h1>
          <AssignForm desk={desk} onDone={() => setIsSetting(false)} />
        </>
      ) : (
        <Work desk={desk} label={label} setMore={() => setIsSetting(true)} />
      )}
    </div>
  );
}

function Work({
  desk,
  label,
  setMore,
}: {
  desk: Desk;
  label: string;
  setMore: () => void;
}): JSX.Element {
  const { results: reply, lacking } = desk;
  const [hidesNames, toggleNames] = useSetting(HIDES_NAMES);
  const { trouble, run } = useAction();
  const download = async (): Promise<void> => saveFile(await desk.fetchCsv(label), `${label}.csv`);
  const remove = (): void => {
    if (confirm(warning(label, reply?.results ?? []))) run(() => desk.unassign(label));
  };
  const addOthers = (): void => run(() => desk.assign({ label, puzzle: reply?.puzzle }));
  return (
    <>
      <div class="row apart">
        <div class="heading">
          <h1 dir="auto">{label}</h1>
          <p>
            <span>{reply && words.puzzle(reply.puzzle)}</span>
            <span>
              {reply && `Fewest moves: ${words.distance(reply.optimal, reply.optimalCertainty)}`}
            </span>
          </p>
        </div>
        <div class="row tools">
          {desk.assignments.length > 1 && (
            <select
              aria-label="Work to show"
              value={label}
              onChange={({ currentTarget: { value } }) => run(() => desk.show(value))}
            >
              {desk.assignments.map((it) => (
                <option key={it.label} value={it.label}>
                  {it.label}
                </option>
              ))}
            </select>
          )}
          <button type="button" onClick={toggleNames}>
            {hidesNames ? "Show names" : "Hide names"}
          </button>
          <button type="button" onClick={() => run(download)}>
            Download CSV
          </button>
          <button type="button" class="primary" onClick={setMore}>
            Set new work
          </button>
        </div>
      </div>
      <div role="alert">
        {(trouble || desk.trouble) && <p class="trouble">{trouble || desk.trouble}</p>}
      </div>
      {reply && (
        <>
          <Grid {...{ reply, hidesNames }} />
          <div class="row apart">
            <button type="button" class="quiet" onClick={remove}>
              Delete this work
            </button>
            {lacking.length > 0 && (
              <button type="button" class="quiet" onClick={addOthers}>
                Set it for the {words.counted(lacking.length, "other student")} too
              </button>
            )}
          </div>
        </>
      )}
    </>
  );
}

function warning(label: string, results: StudentResult[]): string {
  const count = (status: WorkStatus): number => results.filter((it) => it.status === status).length;
  return (
    `${label} is set for ${words.counted(results.length, "student")}: ` +
    `${count(WorkStatus.SOLVED)} solved, ${count(WorkStatus.PLAYING)} playing, ` +
    `${count(WorkStatus.NOT_STARTED)} not started. Delete their moves and results?`
  );
}

function saveFile(content: Blob, name: string): void {
  const link = Object.assign(document.createElement("a"), {
    href: URL.createObjectURL(content),
    download: name,
  });
  link.click();
  URL.revokeObjectURL(link.href);
}
