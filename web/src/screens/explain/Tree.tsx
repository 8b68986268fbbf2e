import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

import type { TreeNode } from "../../generated/hanoi/v1/hanoi_pb";
import * as words from "../../words";

/** In units of the picture, in which the text is 14 high. */
const COLUMN = 64;
const LEVEL = 38;
const BOX = 24;
const MOVE_BOX = 36;
const CHARACTER = 7.4;
/** Text stays readable: past this many columns, the picture scrolls and does not shrink. */
const NARROWEST_COLUMN_REM = 3.2;

interface Props {
  nodes: TreeNode[];
  step: number;
  onStep: (step: number) => void;
}

/** The calls that have begun, over the moves that they have made. A tap goes back to one. */
export function Tree({ nodes, step, onStep }: Props): JSX.Element {
  const frame = useRef<HTMLDivElement>(null);
  const moves = nodes.filter((node) => node.move);
  const x = (node: TreeNode): number => (node.column + 1.25) * COLUMN;
  const y = (depth: number): number => BOX / 2 + 2 + depth * LEVEL;
  const rowOfMoves = y(Math.max(...nodes.map((node) => node.depth))) + (MOVE_BOX - BOX) / 2;
  const [columns, height] = [moves.length + 1.5, rowOfMoves + MOVE_BOX / 2 + 2];

  const begun = nodes.filter((node) => node.firstStep <= step);
  const current = begun.filter((node) => step <= node.lastStep).at(-1);
  useLayoutEffect(() => {
    const [box, share] = [frame.current, current ? x(current) / (columns * COLUMN) : 0.5];
    box?.scrollTo({ left: share * box.scrollWidth - box.clientWidth / 2 });
  }, [current]);

  const line = (node: TreeNode): string => {
    const parent = nodes[node.parent ?? -1];
    if (!parent) return "";
    const down = node.move ? `V${rowOfMoves}` : "";
    return `M${x(parent)} ${y(parent.depth) + BOX / 2}L${x(node)} ${y(node.depth) - BOX / 2}${down}`;
  };
  const box = (node: TreeNode): JSX.Element => {
    const [width, tall] = node.move
      ? [COLUMN - 8, MOVE_BOX]
      : [node.label.length * CHARACTER + 10, BOX];
    const state = node === current ? "current" : step <= node.lastStep ? "open" : "done";
    return (
      <g
        class={`${state} ${node.move ? "move" : "call"}`}
        transform={`translate(${x(node)} ${node.move ? rowOfMoves : y(node.depth)})`}
        onClick={() => onStep(node.firstStep)}
      >
        <rect x={-width / 2} y={-tall / 2} width={width} height={tall} rx={6} />
        {node.move && <text y={-8}>disk {node.move.disk}</text>}
        <text y={node.move ? 8 : 0}>{node.label}</text>
      </g>
    );
  };
  const made = begun.filter((node) => node.move).length;
  const summary = `${words.counted(begun.length - made, "call")} and ${words.counted(made, "move")}`;
  return (
    <div
      class="card tree"
      ref={frame}
      role="img"
      aria-label={`The tree of calls: ${summary} so far`}
      tabIndex={0}
    >
      <svg
        viewBox={`0 0 ${columns * COLUMN} ${height}`}
        style={{ minWidth: `${columns * NARROWEST_COLUMN_REM}rem`, "--levels": height / LEVEL }}
      >
        <path d={begun.map(line).join("")} />
        {begun.map(box)}
      </svg>
    </div>
  );
}
