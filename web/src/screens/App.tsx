import type { JSX } from "preact";

import { useLoaded, useStore } from "../components/hooks";
import { Message } from "../components/Message";
import { api } from "../connection/api";
import { untilAnswered } from "../connection/retry";
import { status } from "../connection/status";
import { signOut, token } from "../connection/token";
import * as words from "../words";
import { CheckScreen } from "./check/CheckScreen";
import { ClassScreen } from "./class/ClassScreen";
import { ExplainScreen } from "./explain/ExplainScreen";
import { GameScreen } from "./game/GameScreen";
import { HomeScreen } from "./home/HomeScreen";
import { SignInScreen } from "./SignInScreen";

interface Caller {
  /** The name of the token, or "" on a server that has none. */
  name: string;
  isAdmin: boolean;
}

async function fetchCaller(): Promise<Caller> {
  const reply = await untilAnswered((options) => api.listSessions({ pageSize: 1 }, options));
  return { name: reply.caller ?? "", isAdmin: reply.callerIsAdmin };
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
          {link("/explain", "Explain")}
          {caller?.isAdmin && link("/class", "Class")}
        </nav>
        {token() !== null && (caller?.name || status.isLockedOut) && (
          <div class="account">
            {!status.isLockedOut && <bdi title="Signed in">{caller?.name}</bdi>}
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

function Screen({ caller, error }: { caller?: Caller; error: unknown }): JSX.Element | null {
  if (error) return <Message title="No answer">{words.failure(error)}</Message>;
  if (caller === undefined) return null;
  const sessionId = /^\/s\/([^/]+)\/?$/.exec(location.pathname)?.[1];
  if (sessionId !== undefined) return <GameScreen sessionId={sessionId} caller={caller.name} />;
  if (location.pathname === "/") return <HomeScreen caller={caller.name} />;
  if (location.pathname === "/check") return <CheckScreen />;
  if (location.pathname === "/explain") return <ExplainScreen />;
  if (location.pathname === "/class") return <ClassScreen isAdmin={caller.isAdmin} />;
  return (
    <Message title="No such page">
      <a href="/">Start a game</a>
    </Message>
  );
}
