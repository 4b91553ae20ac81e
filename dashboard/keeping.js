// The tab's secret is in sessionStorage, which outlasts a reload and which no other tab can read.
// A duplicated tab gets a copy of it, so a lock tells which of the two is the owner.
const KEY = "sixfit";

const claim = (secret) =>
  new Promise((tell) => {
    if (window.sixfitSecret === secret) return tell(true);
    const hold = () => {
      window.sixfitSecret = secret;
      tell(true);
      return new Promise(() => {});
    };
    // After a reload, the page that is closing may hold the lock for a moment longer.
    navigator.locks.request(secret, { signal: AbortSignal.timeout(1500) }, hold).catch(() => tell(false));
  });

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
