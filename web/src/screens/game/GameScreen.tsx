import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Board } from "../../components/Board";
import { HIDES_NAMES, useLoaded, useSetting, useStore, useTitle } from "../../components/hooks";
import { Message } from "../../components/Message";
import { status } from "../../connection/status";
import { Game } from "../../state/game";
import { after, parsePosition } from "../../state/position";
import * as words from "../../words";
import { Controls, useRestart } from "./Controls";
import { Counts } from "./Counts";
import { Help } from "./Help";
import { HistoryPanel } from "./HistoryPanel";
import { Share } from "./Share";
import { useKeys } from "./useKeys";
import { useNextGame, Win } from "./Win";

export function GameScreen(props: { sessionId: string; caller: string }): JSX.Element | null {
  const [hidesNames] = useSetting(HIDES_NAMES);
  const revision = /^\?revision=(\d{1,15})$/.exec(location.search)?.[1];
  const { value: game, error } = useLoaded(() =>
    revision === undefined
      ? Game.open(props.sessionId, hidesNames)
      : Game.openPast(props.sessionId, BigInt(revision), hidesNames),
  );
  if (!error) return game ? <OpenGame game={game} caller={props.caller} /> : null;
  return (
    <Message title="No such game">
      <p>{words.failure(error)}</p>
      <a href="/">Start a game</a>
    </Message>
  );
}

function OpenGame({ game, caller }: { game: Game; caller: string }): JSX.Element {
  useStore(game);
  const { session, notice, history, solver } = game;
  const title = session.label || words.puzzle(session.puzzle);
  useTitle(title);
  useWarningOnLeaving(game.unsent > 0);
  const [isCountHidden, toggleCount] = useSetting("hides-remaining");
  const [areKeysOff, toggleKeys] = useSetting("keys-off");
  const help = useRef<HTMLDialogElement>(null);
  const showHelp = (): void => help.current?.showModal();
  const [restart, next] = [useRestart(game), useNextGame(game)];

  // How many moves of the history the board shows, unless it shows the present.
  const [chosenStep, setStep] = useState<number>();
  const length = game.hasEnded ? 0 : (history.moves?.length ?? 0);
  const isPast = chosenStep !== undefined && chosenStep < length;
  const step = isPast ? chosenStep : undefined;
  const isActing = game.unsent > 0 && !solver.isRunning;
  useLayoutEffect(() => setStep(undefined), [game.picked, game.hint, isActing]);
  useLayoutEffect(() => setStep(step), [isPast]);
  useKeys(game, { areKeysOff, restart: restart.ask, next, toggleCount, showHelp });
  const start = parsePosition(session.puzzle?.start ?? "");

  return (
    <div class="game">
      <div class="heading">
        <h1 dir="auto">{title}</h1>
        <p>
          {session.label && <span>{words.puzzle(session.puzzle)}</span>}
          {session.owner && session.owner !== caller && !game.hidesNames && (
            <bdi>{session.owner}’s game</bdi>
          )}
          {session.assigned && <span>{words.setWork(session)}</span>}
          {game.isPast ? (
            <a href={`/s/${session.id}`}>An earlier try. Go to the latest.</a>
          ) : (
            !game.mayPlay && <span class="flag">Watching</span>
          )}
          {game.permittedSteps.length > 0 && <PermittedSteps game={game} />}
        </p>
      </div>
      <div class="table">
        <Board
          stacks={isPast ? after(start, history.moves?.slice(0, step) ?? []) : game.stacks}
          goal={parsePosition(session.puzzle?.goal ?? "")}
          player={game.canWrite && !isPast ? game : undefined}
          hint={isPast ? undefined : game.hint}
          refused={notice}
          speed={solver.isRunning ? solver.speed : 1}
        />
        <div class={`notice ${notice.isTrouble ? "trouble" : ""}`} role="status" aria-live="polite">
          {isPast ? (
            <span>
              The board after {words.counted(chosenStep, "move")}.{" "}
              <button type="button" onClick={() => setStep(undefined)}>
                Back to the game
              </button>
            </span>
          ) : (
            <span key={notice.id}>{noticeText(game)}</span>
          )}
        </div>
      </div>
      <div class="side">
        {game.isSolved && <Win {...{ game, next }} />}
        <section class="card" aria-label="The game">
          <Counts {...{ session, isCountHidden, toggleCount }} />
          {game.canWrite && <Controls {...{ game, restart }} />}
        </section>
        <HistoryPanel
          {...{ history, step, setStep }}
          marksDetour={!isCountHidden || game.isSolved}
        />
        <Share sessionId={session.id}>
          <button type="button" onClick={showHelp}>
            Rules and keys
          </button>
        </Share>
      </div>
      <Help dialog={help} {...{ game, areKeysOff, toggleKeys }} />
    </div>
  );
}

function noticeText({ notice, unsent, canWrite, session }: Game): string {
  if (status.isOffline && unsent > 0) {
    return `${words.counted(unsent, "move")} will be sent once the server is back.`;
  }
  const text = notice.text || words.ending(session);
  if (text !== "") return text;
  return canWrite ? "Tap a peg and then another, or drag a disk." : "Moves appear as they happen.";
}

function PermittedSteps({ game }: { game: Game }): JSX.Element {
  const steps = game.permittedSteps.map((it) => `${words.peg(it.fromPeg)}→${words.peg(it.toPeg)}`);
  return <span>Permitted steps: {steps.join(", ")}</span>;
}

/** Moves that wait for the server live only in this page. */
function useWarningOnLeaving(hasUnsent: boolean): void {
  useEffect(() => {
    const warn = (event: Event): void => event.preventDefault();
    if (hasUnsent) addEventListener("beforeunload", warn);
    return () => removeEventListener("beforeunload", warn);
  }, [hasUnsent]);
}
