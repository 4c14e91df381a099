// Keeps the page current, and each model on the window that was chosen for it.
const chosen = new Map();

function showChosen(main) {
  for (const section of main.querySelectorAll("section")) {
    const name = chosen.get(section.dataset.model);
    const buttons = [...section.querySelectorAll("button")];
    if (!buttons.some((button) => button.value === name)) continue;
    for (const button of buttons) button.setAttribute("aria-pressed", button.value === name);
    for (const panel of section.querySelectorAll("[data-window]")) {
      panel.hidden = panel.dataset.window !== name;
    }
  }
}

document.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  chosen.set(target.closest("section").dataset.model, target.value);
  showChosen(document);
});

async function refresh() {
  const address = location.origin + location.pathname; // without any password in it
  const answer = await fetch(address, { signal: AbortSignal.timeout(8000) });
  if (!answer.ok) throw new Error(answer.statusText);
  const fresh = new DOMParser().parseFromString(await answer.text(), "text/html");
  const [before, after] = [document, fresh].map((page) => page.querySelector("main"));
  if (!getSelection().isCollapsed) return; // someone is copying from it
  const focused = [...before.querySelectorAll("button")].indexOf(document.activeElement);
  showChosen(after);
  before.replaceWith(after);
  after.querySelectorAll("button")[focused]?.focus({ preventScroll: true });
}

async function keepRefreshing() {
  if (!document.hidden) {
    const offline = document.getElementById("offline");
    offline.hidden = await refresh().then(() => true, () => false);
  }
  setTimeout(keepRefreshing, 1500);
}
setTimeout(keepRefreshing, 1500);
