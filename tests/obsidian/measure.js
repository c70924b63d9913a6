// Runs in a rendered page, and tells the frame around it where things are, in pixels from the top.
function brokenWords(cell) {
  const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  const broken = [];
  while (texts.nextNode()) {
    for (const word of texts.currentNode.data.matchAll(/[\p{L}\d,]+/gu)) {
      const range = new Range();
      range.setStart(texts.currentNode, word.index);
      range.setEnd(texts.currentNode, word.index + word[0].length);
      if (range.getClientRects().length > 1) broken.push(word[0]);
    }
  }
  return broken;
}

onload = async () => {
  await document.fonts.ready;
  const bottom = (element) => Math.ceil(element.getBoundingClientRect().bottom);
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((element) => element.offsetHeight);
  const found = {
    overflow: document.documentElement.scrollWidth - innerWidth,
    height: bottom(document.querySelector("main") ?? document.body),
    blocks: shown("p, li, .callout").map((element) => [element.innerText.trim(), bottom(element)]),
    brokenWords: shown("th, td").flatMap(brokenWords),
  };
  parent.postMessage([name, JSON.stringify(found)], "*");
};
