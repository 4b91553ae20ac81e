// Runs again at each change of language, after `lang` and `sixfitWords` are set.
if (!window.sixfitStarted) {
  window.sixfitStarted = true;
  // A text box crawls with more than this, and Streamlit drops the connection at 25 MB.
  const LONGEST_PASTE = 500_000;
  const STREAMLIT_SPEAKS = `[data-testid="stTooltipContent"], [data-testid="stTooltipErrorContent"],
    [data-key="__select_all__"], [role="listbox"][data-empty]`;

  const sendAsFile = (text) => {
    const input = document.querySelector(".st-key-upload input");
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "clipboard.txt"));
    input.files = transfer.files;
    input.dispatchEvent(new Event("change", { bubbles: true }));
  };

  document.addEventListener("paste", (event) => {
    const box = event.target, text = event.clipboardData.getData("text/plain");
    if (box.tagName !== "TEXTAREA" || !box.closest(".st-key-page")) return;
    if (box.closest(".st-key-paste")) {
      if (text.length > LONGEST_PASTE) {
        event.preventDefault();
        return sendAsFile(text);
      }
      // A new table replaces the last one: run together, the two would be fitted as one.
      if (text.trim().includes("\n")) box.select();
    }
    // Streamlit sends a text box only when it loses the focus, but a paste should be answered at once.
    setTimeout(() => { box.blur(); box.focus(); }, 30);
  });

  // See clipboard.py.
  document.addEventListener("click", (event) => {
    const button = event.target.closest('[class*="st-key-copy-"] button');
    if (!button) return;
    const text = new Promise((resolve) => { window.sixfitDeliver = resolve; });
    const item = new ClipboardItem({ "text/plain": text.then((made) => new Blob([made], { type: "text/plain" })) });
    const tell = (copied) => {
      button.dataset.copied = copied;
      setTimeout(() => delete button.dataset.copied, 3000);
    };
    button.dataset.copied = "soon";
    navigator.clipboard.write([item]).then(() => tell(true), () => tell(false));
  }, true);

  new MutationObserver(() => {
    for (const element of document.querySelectorAll(STREAMLIT_SPEAKS)) {
      const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      for (let text; (text = texts.nextNode()); ) {
        if (Object.hasOwn(window.sixfitWords, text.data)) text.data = window.sixfitWords[text.data];
      }
    }
  }).observe(document.body, { childList: true, subtree: true });
}
