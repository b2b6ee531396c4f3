// What Streamlit cannot do from Python: remember the language, save while typing, copy, scroll, and respect
// input methods and reduced motion.
// The page's sanitiser drops a script that holds anything like a tag, so there is no less-than sign here.
if (!window.redraftSpeaks) {
  let typingPause;
  window.redraftSpeaks = (language, cookie, pause) => {
    typingPause = pause;
    document.documentElement.lang = language === "zh" ? "zh-CN" : "en";
    // Only a switch is remembered, so that the browser's own language counts until then.
    if (window.redraftLanguage && window.redraftLanguage !== language) {
      document.cookie = `${cookie}=${language}; path=/; max-age=31536000; samesite=lax`;
    }
    window.redraftLanguage = language;
  };

  // The Enter that picks an input method's candidate must not submit. Safari marks it only by the key code.
  window.addEventListener("keydown", (event) => {
    if (event.isComposing || event.keyCode === 229) event.stopImmediatePropagation();
  }, true);

  // Streamlit slides an expander open by script, whatever the visitor's setting, and a button that moves loses its click.
  const still = matchMedia("(prefers-reduced-motion: reduce)");
  HTMLDetailsElement.prototype.animate = function (frames, timing) {
    return Element.prototype.animate.call(this, frames, still.matches ? 0 : timing);
  };

  // Streamlit sends a box's text only when it is left, or on Ctrl+Enter. Unsent work is sent at each pause too.
  let typing, timer, lastBox;
  const send = () => {
    clearTimeout(timer);
    typing?.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", keyCode: 13, ctrlKey: true, bubbles: true }));
    typing = null;
  };
  for (const kind of ["input", "compositionend"]) {
    document.addEventListener(kind, (event) => {
      if (!event.target.matches("[class*=-unsent] :is(textarea, input[type=text]:not([role=combobox]))")) return;
      clearTimeout(timer);
      typing = lastBox = event.target;
      if (!event.isComposing) timer = setTimeout(send, typingPause);
    });
  }
  document.addEventListener("visibilitychange", send);
  window.redraftSends = send;

  // On a phone the menu covers the page, and Streamlit leaves it open when a page is chosen.
  document.addEventListener("click", (event) => {
    if (!event.target.closest("[data-testid=stSidebarNavLink]")) return;
    setTimeout(() => document.querySelector("[data-testid=stSidebarCollapseButton] button[aria-expanded=true]")?.click());
  }, true);

  // A reload gives the last keystrokes no time to arrive, so the tab carries them across and types them again.
  const fieldOf = (box) => box.closest("[class*=-unsent]").className.match(/st-key-\S*-(?=\d+-unsent)/)[0];
  window.addEventListener("pagehide", () => {
    if (lastBox?.isConnected) sessionStorage.redraftTyped = JSON.stringify([fieldOf(lastBox), lastBox.value]);
  });
  const [field, typed] = JSON.parse(sessionStorage.redraftTyped ?? "[]");
  delete sessionStorage.redraftTyped;
  if (field && performance.getEntriesByType("navigation")[0].type === "reload") {
    const arrivals = new MutationObserver(() => {
      const box = document.querySelector(`[class*="${field}"] :is(textarea, input)`);
      if (!box) return;
      arrivals.disconnect();
      // React notices only a value that is set past its own setter.
      setTimeout(() => {
        Object.getOwnPropertyDescriptor(Object.getPrototypeOf(box), "value").set.call(box, typed);
        box.dispatchEvent(new Event("input", { bubbles: true }));
        setTimeout(send);
      }, 100);
    });
    arrivals.observe(document.body, { childList: true, subtree: true });
    setTimeout(() => arrivals.disconnect(), 15000);
  }

  // In a box that has a Send button, Enter sends and Shift+Enter starts a new line.
  document.addEventListener("keydown", (event) => {
    const button = event.target.closest("[class*=-enter-sends]")?.querySelector("button[kind=primary]");
    if (!button || !event.isTrusted || !event.target.matches("textarea") || event.key !== "Enter" || event.shiftKey) return;
    event.preventDefault();
    send();
    setTimeout(() => button.click(), 50);
  });

  // Leaving a box can add a line above Run. The press must count although the button has moved by its release.
  document.addEventListener("pointerdown", (event) => {
    event.target.closest("button[kind=primary]")?.setPointerCapture(event.pointerId);
  });

  const shown = {};
  window.redraftShows = (what, kind = "run") => {
    if (what !== shown[kind]) document.querySelector("[data-testid=stMain]").scrollTo(0, 0);
    shown[kind] = what;
  };

  // The older way to copy, since a room on plain HTTP has no clipboard object.
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button[data-copy]");
    if (!button) return;
    const area = Object.assign(document.createElement("textarea"), { value: " ", readOnly: true });
    area.addEventListener("copy", (copying) => {
      copying.preventDefault();
      copying.clipboardData.setData("text/plain", decodeURIComponent(button.dataset.copy));
      if (button.dataset.formatted) copying.clipboardData.setData("text/html", decodeURIComponent(button.dataset.formatted));
    });
    button.after(area);
    area.select();
    const copied = document.execCommand("copy");
    area.remove();
    button.focus();
    button.classList.toggle("rd-copied", copied);
    setTimeout(() => button.classList.remove("rd-copied"), 2000);
  });
}
