// The places of ui/follow.py. One of them opens the feed of ui/feed.py, which then fills them all.
const RETRY_MS = 1500;

export default ({ data, parentElement, setTriggerValue }) => {
  // Places are mounted in any order, so what they show is kept where each will find it.
  const pane = (window.redraftPane ??= { places: {} });
  if (!parentElement.querySelector(".rd-place")) {
    const root = Object.assign(document.createElement("div"), { className: "rd-place" });
    root.dataset.place = data.place;
    root.addEventListener("click", rememberChoice);
    parentElement.append(root);
  }
  if (data.ticket) {
    pane.redraw = () => parentElement.isConnected && setTriggerValue("redraw", Date.now());
    if (data.ticket !== pane.ticket) open(pane, data);
  }
  paint(pane);
  return () => setTimeout(() => document.querySelector(".rd-place") || leave(pane));
};

function open(pane, { ticket, path, places }) {
  leave(pane);
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}${path}`, ticket);
  Object.assign(pane, { ticket, socket, places: JSON.parse(places) });
  socket.onmessage = ({ data }) => {
    for (const [name, pieces] of Object.entries(JSON.parse(data))) {
      pane.places[name] = pieces.map((piece, n) => piece ?? pane.places[name][n]);
    }
    paint(pane);
  };
  // The feed ends when the page must be drawn again. Where it cannot be had at all, redrawing takes its place.
  socket.onclose = ({ code }) => {
    const ask = (wait) => {
      pane.timer = setTimeout(() => {
        window.redraftSends?.();
        pane.redraw();
        // The request is lost if the page is not connected just now. Asking often would add to a crowd.
        ask(10 * RETRY_MS);
      }, wait);
    };
    ask(code === 1000 ? 0 : RETRY_MS);
  };
}

function leave(pane) {
  clearTimeout(pane.timer);
  if (pane.socket) {
    pane.socket.onmessage = pane.socket.onclose = null;
    pane.socket.close();
  }
  Object.assign(pane, { ticket: null, socket: null, places: {} });
}

function paint(pane) {
  for (const root of document.querySelectorAll(".rd-place")) {
    const pieces = pane.places[root.dataset.place] ?? [];
    while (root.children.length > pieces.length) root.lastElementChild.remove();
    pieces.forEach((html, n) => {
      const piece = root.children[n] ?? root.appendChild(document.createElement("div"));
      if (piece.html === html) return;
      piece.innerHTML = piece.html = html;
      const folds = piece.querySelectorAll("details");
      piece.chosen?.forEach((isOpen, index) => folds[index]?.toggleAttribute("open", isOpen));
    });
  }
}

// What the visitor opened or shut stays so when its piece is replaced.
function rememberChoice({ target }) {
  const fold = target.closest("summary")?.parentElement;
  if (!fold) return;
  const piece = fold.closest(".rd-place > *");
  (piece.chosen ??= new Map()).set([...piece.querySelectorAll("details")].indexOf(fold), !fold.open);
}
