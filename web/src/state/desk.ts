/** The teacher's desk: the set work, and how the class stands with one piece of it. */

import type { MessageInitShape } from "@bufbuild/protobuf";

import { api } from "../connection/api";
import { reasonOf } from "../connection/errors";
import { sleep, untilAnswered } from "../connection/retry";
import {
  type Assignment,
  type AssignRequestSchema,
  ErrorReason,
  type GetResultsResponse,
} from "../generated/hanoi/v1/hanoi_pb";
import * as words from "../words";
import { Store } from "./store";

const POLL_MS = 1000;
/** The lists of labels and of names seldom change, so they are fetched once in this many polls. */
const POLLS_PER_LISTING = 10;

export class Desk extends Store {
  /** Newest first. */
  assignments: Assignment[] = [];
  /** The names that are not admins'. */
  students: string[] = [];
  /** Undefined while no work is set. */
  label?: string;
  results?: GetResultsResponse;
  trouble = "";
  /** Counts the requests for results, so that only the latest is shown. */
  #epoch = 0;

  static async open(label?: string): Promise<Desk> {
    const desk = new Desk();
    await desk.#list(label);
    void desk.#poll();
    return desk;
  }

  /** The students who lack the work that is shown. */
  get lacking(): string[] {
    const have = new Set(this.results?.results.map(({ name }) => name));
    return this.results ? this.students.filter((name) => !have.has(name)) : [];
  }

  async show(label: string | undefined): Promise<void> {
    if (label !== this.label) [this.label, this.results] = [label, undefined];
    this.changed();
    if (label === undefined) return;
    const epoch = ++this.#epoch;
    const results = await untilAnswered((options) => api.getResults({ label }, options));
    if (epoch !== this.#epoch || label !== this.label) return;
    this.results = results;
    this.changed();
  }

  async assign(request: MessageInitShape<typeof AssignRequestSchema>): Promise<void> {
    await untilAnswered((options) => api.assign(request, options));
    await this.#list(request.label);
  }

  async unassign(label: string): Promise<void> {
    await untilAnswered((options) => api.unassign({ label }, options));
    await this.#list(undefined);
  }

  async fetchCsv(label: string): Promise<Blob> {
    const { csv } = await untilAnswered((options) => api.getResults({ label, csv: true }, options));
    return new Blob([csv.slice()], { type: "text/csv;charset=utf-8" });
  }

  /** Shows `wanted` if it has work, and otherwise what is shown already, or else the newest. */
  async #list(wanted: string | undefined): Promise<void> {
    const [{ assignments }, { names }] = await Promise.all([
      untilAnswered((options) => api.listAssignments({}, options)),
      untilAnswered((options) => api.listNames({}, options)),
    ]);
    this.assignments = assignments;
    this.students = names.filter(({ admin }) => !admin).map(({ name }) => name);
    const labels = assignments.map(({ label }) => label);
    await this.show([wanted, this.label].find((it) => it && labels.includes(it)) ?? labels[0]);
  }

  async #poll(): Promise<void> {
    for (let polls = 1; ; polls += 1) {
      await sleep(POLL_MS);
      if (document.hidden) continue;
      try {
        await (polls % POLLS_PER_LISTING === 0 ? this.#list(undefined) : this.show(this.label));
        this.trouble = "";
      } catch (error) {
        // Another admin has taken the work away, so the next poll lists what is left.
        if (reasonOf(error) === ErrorReason.ASSIGNMENT_NOT_FOUND) polls = -1;
        else this.trouble = words.failure(error);
      }
      this.changed();
    }
  }
}
