/** The secret that this browser is signed in with. */

const KEY = "hanoi.token";
const PREFIX = "#token=";

export function token(): string | null {
  return localStorage.getItem(KEY);
}

/** Keeps the secret of a link that ends in `#token=SECRET`, and takes it out of the address bar. */
export function takeTokenFromAddress(): void {
  if (!location.hash.startsWith(PREFIX)) return;
  localStorage.setItem(KEY, secretIn(location.hash));
  history.replaceState(null, "", location.pathname + location.search);
}

/** `text` is a secret, or a whole link with one. */
export function signIn(text: string): void {
  localStorage.setItem(KEY, text.includes(PREFIX) ? secretIn(text) : text.trim());
  location.reload();
}

export function signOut(): void {
  localStorage.removeItem(KEY);
  location.replace("/");
}

/** Reloads the page once its token is out of date, so that no other tab stays signed in. */
export function followToken(): void {
  const own = token();
  const check = (): void => {
    takeTokenFromAddress();
    if (token() !== own) location.reload();
  };
  for (const event of ["hashchange", "storage", "pageshow"]) addEventListener(event, check);
}

function secretIn(link: string): string {
  const written = link.slice(link.indexOf(PREFIX) + PREFIX.length).trim();
  try {
    return decodeURIComponent(written);
  } catch {
    // A secret may hold a `%` of its own.
    return written;
  }
}
