import type { JSX } from "preact";
import { useRef } from "preact/hooks";

import { type Stacks, type Step, towerPeg } from "../state/position";
import * as words from "../words";
import { Disk } from "./Disk";
import { Geometry } from "./geometry";
import { type Player, usePointer } from "./usePointer";

/** With more disks than this, their numbers do not fit on them. */
const MOST_NUMBERED = 16;
const GLIDE_MS = 300;

interface Props {
  stacks: Stacks;
  goal?: Stacks;
  /** With none, the board is only looked at. */
  player?: Player;
  hint?: Step;
  /** The peg that has just refused a disk, and a number that differs for each refusal. */
  refused?: { peg?: number; id: number };
  /** How many moves a second it has to keep up with. */
  speed?: number;
  /** Only a picture, with no letters or buttons, to stand among many. */
  isSmall?: boolean;
}

/** The one board of every screen. */
export function Board(props: Props): JSX.Element {
  const { stacks, goal, player, hint, refused, speed = 1, isSmall } = props;
  const geometry = new Geometry(stacks.flat().length, stacks.length);
  const stage = useRef<HTMLDivElement>(null);
  const { pointer, handlers } = usePointer(stage, geometry, player);
  const [goalPeg, isDense] = [goal && towerPeg(goal), geometry.disks > MOST_NUMBERED];
  const glideMs = speed > 16 ? 0 : Math.min(GLIDE_MS, 900 / speed);

  const disks = placed(stacks).map(({ disk, peg, level, isTop }) => {
    const isHeld = isTop && player?.picked === peg;
    const dragged = pointer && { x: pointer.x, y: Math.max(pointer.y - geometry.thickness / 2, 0) };
    const at = isHeld ? (dragged ?? geometry.lifted(peg)) : geometry.resting(peg, level);
    const kind = isHeld ? "held" : isTop && hint?.fromPeg === peg ? "hinted" : undefined;
    const ms = isHeld && dragged ? 0 : glideMs;
    return <Disk key={disk} {...{ disk, at, geometry, kind }} glideMs={ms} />;
  });
  const ghosts = placed(goal && !goalPeg ? goal : []).map(({ disk, peg, level }) => {
    const at = geometry.resting(peg, level);
    return <Disk key={disk} {...{ disk, at, geometry }} glideMs={0} kind="ghost" />;
  });

  const pegs = stacks.map((stack, index) => {
    const peg = index + 1;
    const shaft = (
      <span class="shaft">
        <span class="rod" />
      </span>
    );
    if (isSmall)
      return (
        <span class={`peg ${peg === goalPeg ? "goal" : ""}`}>
          {shaft}
          <span class="plate" />
        </span>
      );
    const wanted = goalPeg ? "" : goal && `; the goal is ${words.stack(goal[index] ?? [])}`;
    const name = `Peg ${words.peg(peg)}: ${words.stack(stack)}${wanted ?? ""}`;
    const isAimedAt = player?.picked !== undefined && pointer && geometry.pegAt(pointer.x) === peg;
    return (
      <button
        type="button"
        class={`peg ${isAimedAt || hint?.toPeg === peg ? "aimed" : ""}`}
        aria-label={peg === goalPeg ? `${name}; the goal` : name}
        aria-pressed={player && player.picked === peg}
        aria-disabled={!player}
        tabIndex={player ? 0 : -1}
        onClick={() => player?.tap(peg)}
      >
        {refused?.peg === peg && <span key={refused.id} class="flash" />}
        {shaft}
        <span class="plate">
          <b>{words.peg(peg)}</b>
          <small>
            {peg === goalPeg && <span class="flag">goal</span>}
            {isDense && stack.length > 0 && <span>top {stack.at(-1)}</span>}
          </small>
        </span>
      </button>
    );
  });

  return (
    <div
      role="group"
      aria-label="Board"
      aria-hidden={isSmall}
      class={`board ${player ? "playable" : ""} ${isDense ? "dense" : ""} ${isSmall ? "small" : ""}`}
      style={{
        "--thickness": geometry.thickness,
        "--rod": geometry.rodHeight,
        "--pegs": geometry.pegs,
      }}
      {...handlers}
    >
      <div class="pegs">{pegs}</div>
      <div class="stage" ref={stage} aria-hidden="true">
        {ghosts}
        {disks}
      </div>
    </div>
  );
}

/** Every disk, in the order of their sizes, so that each keeps its element as it moves. */
function placed(stacks: Stacks): { disk: number; peg: number; level: number; isTop: boolean }[] {
  const all = stacks.flatMap((stack, index) =>
    stack.map((disk, level) => ({
      disk,
      peg: index + 1,
      level,
      isTop: level === stack.length - 1,
    })),
  );
  return all.sort((one, other) => other.disk - one.disk);
}
