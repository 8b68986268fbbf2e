import type { JSX } from "preact";

import type { Session } from "../../generated/hanoi/v1/hanoi_pb";
import * as words from "../../words";

/** Longer counts get a line of their own. */
const LONGEST_IN_A_ROW = 5;

interface Props {
  session: Session;
  isCountHidden: boolean;
  toggleCount: () => void;
}

export function Counts({ session, isCountHidden, toggleCount }: Props): JSX.Element {
  const fewest = words.distance(session.optimal, session.optimalCertainty);
  const remaining = words.distance(session.remaining, session.certainty);
  const isLong = Math.max(fewest.length, remaining.length) > LONGEST_IN_A_ROW;
  return (
    <>
      <dl class={`counts ${isLong ? "long" : ""}`}>
        <div>
          <dt>Moves</dt>
          <dd>{words.number(session.moves)}</dd>
        </div>
        <div>
          <dt>
            Remaining{" "}
            <button type="button" class="quiet" onClick={toggleCount}>
              {isCountHidden ? "show" : "hide"}
            </button>
          </dt>
          <dd>{isCountHidden ? "?" : remaining}</dd>
        </div>
        <div>
          <dt>Fewest</dt>
          <dd>{fewest}</dd>
        </div>
      </dl>
      {(fewest + remaining).includes("*") && (
        <small>* Believed to be the fewest, but not proven.</small>
      )}
    </>
  );
}
