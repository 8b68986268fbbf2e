/** What a person has typed about a puzzle and a text, under the keys of a batch record. */

import type { MessageInitShape } from "@bufbuild/protobuf";

import {
  type CheckTextRequestSchema,
  DiskNumbers,
  Notation,
  type PuzzleSchema,
  Rules,
} from "../generated/hanoi/v1/hanoi_pb";

/** A suggestion names a key and a value, so it can be applied as it is. "true" is a ticked box. */
export const BLANK_FORM = {
  disks: "3",
  pegs: "3",
  rules: "classic",
  allow_reverse: "",
  scramble: "",
  from: "",
  to: "",
  start: "",
  goal: "",
  extract: "",
  strict: "",
  peg_base: "",
  peg_names: "",
  disk_names: "",
  disk_numbers: "from-1",
  notation: "auto",
  template: "",
};

export type Form = typeof BLANK_FORM;

export function randomSeed(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n;
}

/** A start or a goal says how many disks and pegs there are. */
export function hasPosition({ start, goal }: Form): boolean {
  return start !== "" || goal !== "";
}

/** 0, which the API takes as unset, for anything but a peg's letter. */
function pegNumber(letter: string): number {
  return [..."ABCDEFGH"].indexOf(letter) + 1;
}

export function puzzleOf(form: Form): MessageInitShape<typeof PuzzleSchema> {
  return {
    disks: hasPosition(form) ? undefined : Number(form.disks),
    pegs: hasPosition(form) ? undefined : Number(form.pegs),
    rules: enumValue(Rules, form.rules),
    allowReverse: form.allow_reverse === "true",
    scramble: form.scramble === "true" ? randomSeed() : undefined,
    fromPeg: pegNumber(form.from),
    toPeg: pegNumber(form.to),
    start: form.start,
    goal: form.goal,
  };
}

export function checkRequest(
  form: Form,
  text: string,
): MessageInitShape<typeof CheckTextRequestSchema> {
  const names = (list: string): string[] => (list.trim() === "" ? [] : list.split(","));
  return {
    puzzle: puzzleOf(form),
    text,
    returnMoves: true,
    extract: form.extract === "true",
    strict: form.strict === "true",
    toAny: form.to === "any",
    pegBase: form.peg_base === "" ? undefined : Number(form.peg_base),
    pegNames: names(form.peg_names),
    diskNames: names(form.disk_names),
    diskNumbers: enumValue(DiskNumbers, form.disk_numbers),
    notation: enumValue(Notation, form.notation),
    template: form.template,
  };
}

/** The value that a record writes as `from-1`, and the API as `FROM_1`. */
export function enumValue<Values>(values: Values, name: string): Values[keyof Values] {
  return values[name.toUpperCase().replaceAll("-", "_") as keyof Values];
}
