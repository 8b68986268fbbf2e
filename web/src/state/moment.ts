/** One moment of an explanation. The address holds it, so that a teacher can link to it. */

import { Algorithm, type ExplainSolutionResponse } from "../generated/hanoi/v1/hanoi_pb";
import { api } from "../connection/api";
import { untilAnswered } from "../connection/retry";
import { BLANK_FORM, enumValue, puzzleOf } from "./puzzleForm";

const DEFAULTS = { disks: "3", rules: "classic", algorithm: "recursive", from: "", to: "" };

/** What is explained, under the names of the flags of `hanoi explain`. */
export type Lesson = typeof DEFAULTS;

export interface Moment {
  lesson: Lesson;
  /** How many steps have been taken. */
  step: number;
}

export function momentInAddress(): Moment {
  const query = new URLSearchParams(location.search);
  const value = (key: keyof Lesson): string => (query.get(key) || DEFAULTS[key]).toLowerCase();
  const [from, to] = [value("from").toUpperCase(), value("to").toUpperCase()];
  const step = Math.max(Math.trunc(Number(query.get("step"))) || 0, 0);
  const [disks, rules, algorithm] = [value("disks"), value("rules"), value("algorithm")];
  return { lesson: { disks, rules, algorithm, from, to }, step };
}

export function addressOf({ lesson, step }: Moment): string {
  const given = Object.entries({ ...lesson, step: String(step) }).filter(([, value]) => value);
  return `/explain?${new URLSearchParams(given)}`;
}

/** A value that the API has no number for would be sent as its default, and so explain another puzzle. */
export function isWellFormed({ disks, rules, algorithm, from, to }: Lesson): boolean {
  const { rules: knownRules } = puzzleOf({ ...BLANK_FORM, rules });
  const numbers = [knownRules, enumValue(Algorithm, algorithm)];
  const arePegs = [from, to].every((peg) => /^[A-H]?$/.test(peg));
  return /^\d{1,2}$/.test(disks) && arePegs && numbers.every((it) => typeof it === "number");
}

export function fetchExplanation(lesson: Lesson): Promise<ExplainSolutionResponse> {
  const puzzle = puzzleOf({ ...BLANK_FORM, ...lesson });
  const algorithm = enumValue(Algorithm, lesson.algorithm);
  return untilAnswered((options) => api.explainSolution({ puzzle, algorithm }, options));
}
