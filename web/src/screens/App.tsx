import type { JSX } from "preact";

import { useLoaded, useStore } from "../components/hooks";
import { Message } from "../components/Message";
import { api } from "../connection/api";
import { untilAnswered } from "../connection/retry";
import { status } from "../connection/status";
import { signOut, token } from "../connection/token";
import * as words from "../words";
import { CheckScreen } from "./check/CheckScreen";
import { GameScreen } from "./game/GameScreen";
import { HomeScreen } from "./home/HomeScreen";
import { SignInScreen } from "./SignInScreen";

/** The name of the token, or "" on a server that has none. */
async function fetchCaller(): Promise<string> {
  const reply = await untilAnswered((options) => api.listSessions({ pageSize: 1 }, options));
  return reply.caller ?? "";
}

/** The frame of every screen. Each address is a page load of its own. */
export function App(): JSX.Element {
  useStore(status);
  const { value: caller, error } = useLoaded(fetchCaller);
  const link = (href: string, text: string): JSX.Element => (
    <a href={href} aria-current={location.pathname === href ? "page" : undefined}>
      {text}
    </a>
  );
  return (
    <>
      <header>
        <a class="brand" href="/" aria-label="Hanoi">
          <img src="/icon.svg" alt="" />
          <span>Hanoi</span>
        </a>
        <nav aria-label="Screens">
          {link("/", "Play")}
          {link("/check", "Check")}
        </nav>
        {token() !== null && (caller || status.isLockedOut) && (
          <div class="account">
            {!status.isLockedOut && <bdi title="Signed in">{caller}</bdi>}
            <button type="button" onClick={signOut}>
              Sign out
            </button>
          </div>
        )}
      </header>
      <main>
        <div role="alert">{status.isOffline && <p class="offline">Offline. Trying again…</p>}</div>
        {status.isLockedOut ? <SignInScreen /> : <Screen {...{ caller, error }} />}
      </main>
    </>
  );
}

function Screen({ caller, error }: { caller?: string; error: unknown }): JSX.Element | null {
  if (error) return <Message title="No answer">{words.failure(error)}</Message>;
  if (caller === undefined) return null;
  const sessionId = /^\/s\/([^/]+)\/?$/.exec(location.pathname)?.[1];
  if (sessionId !== undefined) return <GameScreen {...{ sessionId, caller }} />;
  if (location.pathname === "/") return <HomeScreen caller={caller} />;
  if (location.pathname === "/check") return <CheckScreen />;
  return (
    <Message title="No such page">
      <a href="/">Start a game</a>
    </Message>
  );
}
