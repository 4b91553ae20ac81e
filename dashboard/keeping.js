// The tab's secret is in sessionStorage, which outlasts a reload and which no other tab can read.
// A duplicated tab gets a copy of it, so a lock tells which of the two is the owner.
const KEY = "sixfit";

const ask = (secret) =>
  new Promise((tell) => {
    const hold = () => new Promise(() => tell(true));
    // A reloaded page is the owner, however long the page before it takes to close.
    const reloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
    const patience = reloaded ? { steal: true } : { signal: AbortSignal.timeout(1500) };
    navigator.locks.request(secret, patience, hold).catch(() => tell(false));
  });

// Asked once, or a second asking would find the lock held by the first.
const claim = (secret) => ((window.sixfitClaims ??= {})[secret] ??= ask(secret));

export default async function ({ data, setTriggerValue }) {
  if (data.over) {
    sessionStorage.removeItem(KEY);
    return location.reload();
  }
  const earlier = sessionStorage.getItem(KEY);
  if (earlier && earlier !== data.secret && (await claim(earlier))) return setTriggerValue("resume", earlier);
  sessionStorage.setItem(KEY, data.secret);
  claim(data.secret);
}
