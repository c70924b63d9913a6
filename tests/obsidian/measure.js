// Runs in a rendered page, and tells the frame around it where things are, in pixels from the top.
onload = async () => {
  await document.fonts.ready;
  const bottom = (element) => Math.ceil(element.getBoundingClientRect().bottom);
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.offsetHeight);
  const found = {
    overflow: document.documentElement.scrollWidth - innerWidth,
    height: bottom(document.querySelector("main")),
    blocks: shown("p, li, .callout").map((element) => [element.innerText.trim(), bottom(element)]),
    edges: Object.fromEntries(
      shown(".callout:not(.is-collapsible)").map((each) => [each.dataset.callout, getComputedStyle(each).borderLeft]),
    ),
  };
  parent.postMessage([name, JSON.stringify(found)], "*");
};
