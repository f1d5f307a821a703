const slides = [...document.querySelectorAll("main > .slide")];
const SMALLEST_TYPE = 12, WRAP_BELOW = 24; // pixels
let current = 0, speaker, started;

// Fitting the type

const typeSize = element => parseFloat(getComputedStyle(element).fontSize);

function shrink(element, tooLarge) {
  for (let size = typeSize(element); size > SMALLEST_TYPE && tooLarge(); ) element.style.fontSize = `${--size}px`;
}

// Row numbers, NaN and the names of id axes tell an audience nothing.
function tidy(table) {
  if (!table.tHead) return;
  const numbered = [...table.tBodies[0].rows].every((row, at) => row.cells[0].matches("th") && row.cells[0].textContent == String(at));
  for (const cell of table.querySelectorAll("th, td")) {
    const namesAnAxis = table.tHead.rows.length > 1 && cell.matches("thead th:first-child");
    if (["NaN", "<NA>"].includes(cell.textContent) || (namesAnAxis && /^(user|item)_id$/.test(cell.textContent))) cell.textContent = "";
  }
  if (numbered && table.tHead.rows.length == 1) [...table.rows].forEach(row => row.deleteCell(0));
  [...table.tHead.rows].filter(row => !row.textContent.trim()).forEach(row => row.remove());
}

function fitColumn(column) {
  const blocks = [...column.querySelectorAll("pre, table, math[display=block]")];
  for (const block of blocks) { // one long line of code must not shrink the table below it
    const tooWide = () => block.scrollWidth > column.clientWidth + 1;
    shrink(block, tooWide);
    if (typeSize(block) < WRAP_BELOW && !block.closest(".highlight")) { // better to wrap its long lines
      block.style.fontSize = `${WRAP_BELOW + 4}px`;
      const shortest = block.closest(".prose") ? 0 : 20; // in a table of words, a cell that cannot wrap squeezes the others
      for (const part of [block, ...block.querySelectorAll("td, th")]) part.classList.toggle("long", part.textContent.length >= shortest);
      shrink(block, tooWide);
    }
  }
  while (column.scrollHeight > column.clientHeight + 1 || column.scrollWidth > column.clientWidth + 1) {
    const parts = [column, ...blocks], sizes = parts.map(typeSize), limit = Math.max(...sizes) - 1;
    if (limit < SMALLEST_TYPE) break;
    parts.forEach((part, at) => (part.style.fontSize = `${Math.min(sizes[at], limit)}px`)); // the largest gives way first
  }
}

// Shrink a slide's type until it fits, whichever frame or answer is open.
function fit(slide) {
  if (slide.dataset.fitted) return;
  slide.dataset.fitted = true;
  slide.classList.add("measuring");
  slide.querySelectorAll("table.dataframe").forEach(tidy);
  const folds = [...slide.querySelectorAll("details")], shown = folds.find(fold => fold.open);
  for (const open of [...folds, shown]) {
    folds.forEach(fold => (fold.open = fold == open));
    slide.querySelectorAll(".column").forEach(fitColumn);
  }
  slide.classList.remove("measuring");
}

// Moving

function show(at) {
  current = Math.max(0, Math.min(slides.length - 1, at));
  slides.forEach((slide, place) => slide.classList.toggle("current", place == current));
  fit(slides[current]);
  location.replace(`#${current + 1}`);
  if (document.body.className == "overview") slides[current].scrollIntoView({ block: "nearest" });
  tellSpeaker();
}

// A key or a clicker moves a slider to its end, or opens the right answer, before it leaves the slide.
function step(by) {
  const presenting = document.body.className == "presenting";
  const slider = slides[current].querySelector("input[type=range]"), answer = slides[current].querySelector(".right");
  if (presenting && slider && slider.value != (by > 0 ? slider.max : slider.min)) {
    slider.stepUp(by);
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  } else if (presenting && answer && by > 0 && !answer.open) {
    answer.open = true;
    tellSpeaker();
  } else show(current + by);
}

function toggleOverview() {
  slides.forEach(fit);
  document.body.className = document.body.className == "overview" ? "presenting" : "overview";
  show(current);
}

// The speaker's window

function openSpeaker() {
  speaker = window.open("", "speaker", "width=980,height=720");
  if (!speaker) return;
  started ??= Date.now();
  speaker.document.head.replaceChildren(document.getElementById("deck-style").cloneNode(true));
  speaker.document.title = `Notes: ${document.title}`;
  speaker.document.body.className = "speaker";
  speaker.document.body.innerHTML = "<header></header><main></main><div class='notes'></div>";
  speaker.onkeydown = press;
  tellSpeaker();
}

function tellSpeaker() {
  if (!speaker || speaker.closed) return;
  const nowAndNext = slides.slice(current, current + 2);
  nowAndNext.forEach(fit);
  speaker.document.querySelector("main").replaceChildren(...nowAndNext.map(slide => slide.cloneNode(true)));
  speaker.document.querySelector("body > .notes").innerHTML = slides[current].querySelector(".notes").innerHTML;
  speaker.document.querySelector("header").textContent = `${Math.floor((Date.now() - started) / 60000)} minutes in`;
}

// Starting

const KEYS = {
  arrowright: () => step(1), pagedown: () => step(1), " ": () => step(1),
  arrowleft: () => step(-1), pageup: () => step(-1),
  arrowdown: () => show(current + 1), arrowup: () => show(current - 1),
  home: () => show(0), end: () => show(slides.length),
  g: () => show((parseInt(prompt("Go to slide")) || current + 1) - 1),
  f: () => document.documentElement.requestFullscreen(),
  s: openSpeaker, escape: toggleOverview,
};

function press(event) {
  const action = KEYS[event.key.toLowerCase()], unfolds = event.key == " " && event.target.matches("summary");
  if (!action || unfolds || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

slides.forEach((slide, at) => {
  slide.dataset.number = `${at + 1} / ${slides.length}`;
  slide.addEventListener("click", () => {
    if (document.body.className != "overview") return;
    current = at;
    toggleOverview();
  });
  for (const option of slide.matches(".recall-slide") ? slide.querySelectorAll(".content details") : []) {
    option.name = `options-${at}`; // one open at a time
    option.classList.toggle("right", option.textContent.replace(option.querySelector("summary").textContent, "").trim().startsWith("✓"));
  }
});

let touched;
const slideInAddress = () => (parseInt(location.hash.replace(/\D/g, "")) || 1) - 1;
const scale = () => document.body.style.setProperty("--scale", Math.min(innerWidth / 1280, innerHeight / 720));
addEventListener("keydown", press);
addEventListener("input", tellSpeaker);
addEventListener("resize", scale);
addEventListener("beforeprint", () => slides.forEach(fit));
addEventListener("hashchange", () => slideInAddress() != current && show(slideInAddress()));
addEventListener("touchstart", event => (touched = event.touches[0].clientX));
addEventListener("touchend", event => {
  const swipe = touched - event.changedTouches[0].clientX;
  if (Math.abs(swipe) > 60 && !event.target.matches("input")) step(Math.sign(swipe));
});
addEventListener("load", () => {
  document.body.className = "presenting";
  scale();
  show(slideInAddress());
  setInterval(tellSpeaker, 20000);
});
