// Searches the index that site_search.py writes, and marks the hit on the page that it leads to.

const [query, found] = document.querySelector("search").children;
const WORD = /[\p{L}\p{N}]+/gu;
// British and American spellings become the same word.
const SPELLINGS = [[/([iy])s(e|ing|ation|able)/g, "$1z$2"], [/(?<=\w\w)our/g, "or"], [/tre(s?)$/, "ter$1"],
  [/tred$/, "tered"], [/tring$/, "tering"], [/ll(ed|ing)$/, "l$1"], [/^grey/, "gray"]];
const plain = (word) => SPELLINGS.reduce(
  (spelled, [british, american]) => spelled.replace(british, american),
  word.toLowerCase().normalize("NFD").replace(/\p{M}/gu, ""),
);
const wordsOf = (text) => (text.match(WORD) ?? []).map(plain);
// A short word, such as EM, must be whole. A longer one may be the start of a word.
const matches = (word, wanted) => (wanted.length < 4 ? [wanted, `${wanted}s`].includes(word) : word.startsWith(wanted));
const hasPhrase = (words, wanted) => words.some((_, at) => wanted.every((w, k) => matches(words[at + k] ?? "", w)));

// A heading counts most, then a term in bold, which is a definition, and then the whole phrase.
function score(block, isHeading, wanted) {
  const [, , text, defined] = block;
  const words = (block.words ??= wordsOf(text));
  const counts = wanted.map((w) => words.filter((word) => matches(word, w)).length);
  if (!counts.every(Boolean)) return 0;
  const phrase = hasPhrase(words, wanted);
  const terms = defined.map(wordsOf).filter((term) => hasPhrase(term, wanted));
  const definition = terms.some((term) => term.length === wanted.length) ? 30 : terms.length ? 10 : 0;
  return Math.min(5, ...counts) + (phrase ? 10 : 0) + (phrase && isHeading ? 25 : 0) + definition;
}

function marked(text, wanted) {
  return text.split(/([\p{L}\p{N}]+)/u).map((part, k) =>
    k % 2 && wanted.some((w) => matches(plain(part), w)) ? make("mark", {}, part) : part);
}

function search() {
  const wanted = wordsOf(query.value);
  if (!wanted.length || !window.SECTIONS) return found.replaceChildren();
  const hits = SECTIONS.map((section) => {
    const scores = section.blocks.map((block, k) => score(block, k === 0, wanted));
    const best = Math.max(...scores);
    return [best && best + scores.filter(Boolean).length / 100, section, section.blocks[scores.indexOf(best)]];
  });
  const best = hits.filter(([points]) => points).sort(([a], [b]) => b - a).slice(0, 12);
  const links = best.map(([, section, [page, place, text]]) => {
    const first = [...text.matchAll(WORD)].find(([word]) => matches(plain(word), wanted[0])).index;
    const at = Math.max(0, first - 30);
    const extract = make("small", {}, `${section.lesson}: …`, ...marked(text.slice(at, at + 100), wanted), "…");
    const href = `${page}?find=${encodeURIComponent(query.value)}#${place}`;
    return make("a", { href }, section.title, extract);
  });
  found.replaceChildren(...(links.length ? links : [make("p", {}, "Nothing found.")]));
}
query.oninput = search;
query.addEventListener("keydown", ({ key }) => key === "Enter" && found.querySelector("a")?.click());
const loadSections = () => document.head.append(make("script", { src: "search.js", onload: search }));
query.addEventListener("focus", loadSections, { once: true });

// This waits for MathJax, which cannot read a formula that has a mark in it.
function markHit() {
  const [block, typed] = [document.querySelector(":target"), new URLSearchParams(location.search).get("find")];
  if (!block || !typed) return;
  block.closest("details")?.setAttribute("open", "");
  const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  const texts = [];
  while (walker.nextNode()) texts.push(walker.currentNode);
  for (const text of texts.filter(({ parentElement }) => !parentElement.closest("script, mark, .MathJax"))) {
    text.replaceWith(...marked(text.data, wordsOf(typed)));
  }
  block.scrollIntoView();
}
window.MathJax?.Hub.Queue(markHit);
addEventListener("hashchange", markHit);
