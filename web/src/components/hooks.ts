import { useEffect, useLayoutEffect, useReducer, useRef, useState } from "preact/hooks";

import type { Store } from "../state/store";
import * as words from "../words";

/** Draws the component again whenever `store` changes. */
export function useStore(store: Store): void {
  const [, redraw] = useReducer((count: number) => count + 1, 0);
  useLayoutEffect(() => store.subscribe(() => redraw(undefined)), [store]);
}

/** The outcome of `load`, which runs once. Both are undefined until then. */
export function useLoaded<T>(load: () => Promise<T>): { value?: T; error?: unknown } {
  const [outcome, setOutcome] = useState<{ value?: T; error?: unknown }>({});
  useEffect(() => {
    load().then(
      (value) => setOutcome({ value }),
      (error: unknown) => setOutcome({ error }),
    );
  }, []);
  return outcome;
}

export interface Action {
  isBusy: boolean;
  /** Why the last run failed, or "". */
  trouble: string;
  /** Does nothing while an earlier run is under way, so a double tap counts once. */
  run: (work: () => Promise<unknown>) => void;
}

export function useAction(): Action {
  const [shown, show] = useState({ isBusy: false, trouble: "" });
  const isRunning = useRef(false);
  const run = (work: () => Promise<unknown>): void => {
    if (isRunning.current) return;
    isRunning.current = true;
    show({ isBusy: true, trouble: "" });
    const finish = (trouble: string): void => {
      isRunning.current = false;
      show({ isBusy: false, trouble });
    };
    work().then(
      () => finish(""),
      (error: unknown) => finish(words.failure(error)),
    );
  };
  return { ...shown, run };
}

export interface Autoplay {
  isPlaying: boolean;
  /** Plays or pauses. At the last step it starts again. */
  toggle: () => void;
  pause: () => void;
}

/** While it plays, it takes a step every `paceMs`, up to step `length`. */
export function useAutoplay(
  step: number,
  length: number,
  onStep: (step: number) => void,
  paceMs: number,
): Autoplay {
  const [isPlaying, setIsPlaying] = useState(false);
  const pause = (): void => setIsPlaying(false);
  useEffect(() => {
    if (step === length) return pause();
    const timer = setTimeout(() => isPlaying && onStep(step + 1), paceMs);
    return () => clearTimeout(timer);
  }, [isPlaying, step]);
  const toggle = (): void => {
    if (step === length) onStep(0);
    setIsPlaying(!isPlaying);
  };
  return { isPlaying, toggle, pause };
}

/** The setting of the class screen, which a game that is opened from it keeps to. */
export const HIDES_NAMES = "hides-names";

/** A switch that this browser remembers. It starts off. */
export function useSetting(name: string): [boolean, () => void] {
  const key = `hanoi.${name}`;
  const [isOn, setIsOn] = useState(localStorage.getItem(key) === "true");
  const toggle = (): void => {
    localStorage.setItem(key, String(!isOn));
    setIsOn(!isOn);
  };
  return [isOn, toggle];
}

export function useTitle(title: string): void {
  useEffect(() => void (document.title = `${title} · Hanoi`), [title]);
}
