// Makes a slide fit its screen. A slide is a list of blocks, and each view shows a run of them.

const [SPLIT_BELOW, LEAST_SCALE, WRAP_BELOW] = [0.7, 0.5, 0.7];
const BLOCKS = `.jp-MarkdownCell .jp-RenderedMarkdown > :not(ul),
  .jp-MarkdownCell .jp-RenderedMarkdown > ul > li,
  .jp-CodeCell > .jp-Cell-inputWrapper, .jp-Cell-outputArea > .jp-OutputArea-child`;

const blocksOf = (slide) => [...slide.querySelectorAll(BLOCKS)];

// In the slide's own pixels, though the presenter's window shows it smaller.
function measure(slide, element) {
  const zoom = slide.getBoundingClientRect().width / slide.offsetWidth || 1;
  const { top, bottom, width } = element.getBoundingClientRect();
  return { top: top / zoom, bottom: bottom / zoom, width: width / zoom };
}

function roomOn(slide) {
  const { paddingTop, paddingBottom } = getComputedStyle(slide);
  return slide.clientHeight - parseFloat(paddingTop) - parseFloat(paddingBottom);
}

// A wide formula, table or listing shrinks alone, and leaves the rest of the slide its size.
function setScale(slide, scale) {
  slide.style.setProperty("--scale", scale);
  const wide = [...slide.querySelectorAll("mjx-math, table, pre:not(.live-error)")];
  for (const part of wide) [part.style.zoom, part.dataset.wraps] = ["", false];
  const shrinks = wide.map((part) => {
    const line = part.parentElement.closest("p, li, td, div, blockquote, details, h1, h2, h3");
    const { paddingLeft, paddingRight } = getComputedStyle(line);
    const room = line.clientWidth - parseFloat(paddingLeft) - parseFloat(paddingRight);
    return (room - 6) / measure(slide, part).width;
  });
  wide.forEach((part, k) => {
    if (!(shrinks[k] > 0 && shrinks[k] < 1)) return;
    const least = part.matches("pre") ? Math.min(1, WRAP_BELOW / scale) : 0;
    [part.style.zoom, part.dataset.wraps] = [Math.max(least, shrinks[k]), shrinks[k] < least];
  });
}

// Where pages start if none may be higher than this. A heading stays with what follows it.
function pageStarts(blocks, boxes, height) {
  const starts = [0];
  let top = null;
  boxes.forEach((box, k) => {
    if (box.bottom - box.top < 4) return;
    const afterHeading = blocks[k - 1]?.matches("h1, h2, h3");
    const start = afterHeading ? k - 1 : k;
    if (top === null) top = box.top;
    else if (box.bottom - top > height && start > starts.at(-1)) {
      starts.push(start);
      top = boxes[start].top;
    }
  });
  return starts;
}

// Each view is [first, end, shown]: the page's blocks, and the end of those revealed so far.
function viewsOf(slide) {
  const blocks = blocksOf(slide);
  for (const part of slide.querySelectorAll(".other-page")) part.classList.remove("other-page");
  setScale(slide, SPLIT_BELOW);
  const boxes = blocks.map((block) => measure(slide, block));
  const room = roomOn(slide);
  let starts = pageStarts(blocks, boxes, room);
  for (let share = 0.95; share > 0.4; share -= 0.05) {
    const even = pageStarts(blocks, boxes, share * room);
    if (even.length === starts.length) starts = even;
  }
  const waiting = [...slide.querySelectorAll(".waits")];
  const pauses = waiting.map((cell) =>
    blocks.findIndex((block, k) => cell.contains(block) && boxes[k].bottom - boxes[k].top >= 4),
  );
  return starts.flatMap((first, page) => {
    const end = starts[page + 1] ?? blocks.length;
    return [...pauses.filter((k) => first < k && k < end), end].map((shown) => [first, end, shown]);
  });
}

// Shows the first view that includes that block, as large as it can be.
function layOut(slide, block) {
  const views = viewsOf(slide);
  const index = Math.min(views.filter(([, , shown]) => shown <= block).length, views.length - 1);
  const [first, end, shown] = views[index];
  blocksOf(slide).forEach((block, k) => {
    block.classList.toggle("other-page", k < first || k >= end);
    block.classList.toggle("unrevealed", k >= shown);
  });
  for (const cell of slide.firstChild.children) {
    const elsewhere = blocksOf(cell).every((block) => block.matches(".other-page"));
    cell.classList.toggle("other-page", elsewhere && views.length > 1);
  }
  for (let percent = 100; percent >= 100 * LEAST_SCALE; percent -= 5) {
    setScale(slide, percent / 100);
    if (slide.firstChild.offsetHeight <= roomOn(slide)) break;
  }
  // The first block of each view that the view before it does not show.
  return { index, entries: [0, ...views.slice(0, -1).map(([, , shown]) => shown)] };
}
