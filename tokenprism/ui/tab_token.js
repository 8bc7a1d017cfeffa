// Keeps the tab's secret token in sessionStorage, and reports the previous one after a reload.
export default function ({ data, setStateValue }) {
  const getKey = (share) => `tokenprism.tab.${share}`;
  let previous = null;
  try {
    if (!data.isResolved) previous = JSON.parse(sessionStorage.getItem(getKey(data.initialShare)));
    if (previous?.token === data.token) previous = null;
    if (!previous) {
      const current = { token: data.token, hasUploads: data.hasUploads };
      sessionStorage.setItem(getKey(data.share), JSON.stringify(current));
    }
  } catch {
    // Storage is blocked, so a reload starts afresh.
  }
  if (previous || data.isWaiting) setStateValue("answer", { ...previous, recipient: data.token });
}
