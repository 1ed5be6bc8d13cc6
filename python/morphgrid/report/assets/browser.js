// The utterance browser, and the menus that choose a cell to explain. browser.py describes the data.
// A user's text enters the page only as text nodes, so it can never be run.
(() => {
  const PAGE = 10;
  const byId = (id) => document.getElementById(id);
  const sets = JSON.parse(byId("sets").textContent);
  const controls = byId("controls").elements;
  const player = byId("player");
  const explainers = [...document.querySelectorAll(".why select")];
  let page = 0;
  let latest = 0; // Counts the calls of `show`, so that a slow one cannot draw over a later one.
  let playing = null;

  async function unpack(packed) {
    const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  }
  const unpackText = async (packed) => new TextDecoder().decode(await unpack(packed));

  async function readSet(set) {
    const [words, rows] = JSON.parse(await unpackText(set.shared));
    const utterances = rows.map(([id, speaker, audio, ref]) => ({ id, speaker, audio, ref: ref.map((n) => words[n]) }));
    return { words, utterances };
  }

  // Returns, for each utterance, the steps of its alignment and the hypothesis's word at each step.
  async function readCell(cell, { words, utterances }) {
    const [steps, planes] = await Promise.all([unpackText(cell.steps), unpack(cell.wrong)]);
    const size = planes.length / 4;
    let next = 0;
    const wrongWord = (at) => words[[0, 1, 2, 3].reduce((sum, byte) => sum + planes[byte * size + at] * 256 ** byte, 0)];
    return steps.split("\n").map((script, row) => {
      let at = 0;
      const hyp = [...script].map((step) => {
        const ref = step === "I" ? "" : utterances[row].ref[at++];
        return step === "C" ? ref : step === "D" ? "" : wrongWord(next++);
      });
      return { script, hyp, errors: script.replaceAll("C", "").length };
    });
  }

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  // Returns a column for each reference word, and one for each insertion, which the two cells may share.
  // `hits` has the places that the search found, in the reference and then in each hypothesis.
  function columns(ref, results, hits) {
    const places = results.map(() => 0);
    const word = (className, text, isHit) => element("span", className, isHit ? element("mark", "", text) : text);
    const take = (result, side) => {
      const at = places[side]++;
      return word(result.script[at], result.hyp[at] || "∅", hits[side + 1].has(at));
    };
    const blank = () => element("span", "");
    const inserts = (result, side) => result.script[places[side]] === "I";
    const made = [];
    for (let at = 0; at <= ref.length; at++) {
      while (results.some(inserts)) {
        made.push(element("div", "", blank(), ...results.map((r, side) => (inserts(r, side) ? take(r, side) : blank()))));
      }
      if (at < ref.length) made.push(element("div", "", word("", ref[at], hits[0].has(at)), ...results.map(take)));
    }
    return made;
  }

  function stop() {
    player.pause();
    if (playing) playing.textContent = "Play";
    playing = null;
  }

  function playButton(path) {
    const button = element("button", "play", "Play");
    button.onclick = () => {
      const again = playing === button;
      stop();
      if (again) return;
      playing = button;
      button.textContent = "Stop";
      player.src = path;
      player.play().catch(() => {}); // A missing file is the player's error event.
    };
    return button;
  }
  player.onended = stop;
  player.onerror = () => {
    playing?.replaceWith(element("span", "absent", "No audio here: it plays when the page lies in its experiment folder."));
    playing = null;
  };

  function item({ id, speaker, audio, ref }, results, search) {
    const letters = ["A", "B"].slice(0, results.length);
    const errors = results.map(({ errors }, side) => `${letters[side]}: ${errors} error${errors === 1 ? "" : "s"}`);
    const facts = [speaker && `speaker ${speaker}`, ...errors].filter(Boolean).map((fact) => element("span", "", fact));
    const about = element("div", "about", element("b", "", id), ...facts, audio && playButton(audio));
    const words = columns(ref, results, [ref, ...results.map(({ hyp }) => hyp)].map(search.hits));
    // There are labels for as many lines as the words could wrap into, and the style hides those left over.
    const labels = () => element("div", "", ...["Ref", ...letters].map((name) => element("span", "", name)));
    return element("li", "", about, element("div", "words", element("div", "lines", ...words.map(labels)), ...words));
  }

  // The search compares words in their scored form: in lower case, with е for ё, and without stress marks or punctuation.
  const lowered = (text) => text.normalize("NFC").toLowerCase();
  const plain = (text) =>
    lowered(text)
      .replace(/[ёѐ]/g, "е")
      .replaceAll("ѝ", "и")
      .replace(/[\u0300\u0301\u00ad+'’]/g, "")
      .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
      .trim();
  const plainWords = new Map();
  const plainWord = (word) => plainWords.get(word) ?? plainWords.set(word, plain(word)).get(word);

  // A query in quotation marks matches whole words, ids and speakers only.
  function searchFor(typed) {
    const quoted = typed.trim().match(/^["“„«](.*)["”“»]$/);
    const [name, phrase] = [lowered, plain].map((fold) => fold(quoted ? quoted[1] : typed.trim()));
    const wanted = quoted ? ` ${phrase} ` : phrase;
    const names = (text) => (quoted ? lowered(text) === name : lowered(text).includes(name));

    function hits(words) {
      const found = new Set();
      const starts = [];
      let text = " ";
      for (const word of phrase ? words : []) {
        starts.push(text.length);
        if (word) text += `${plainWord(word)} `;
      }
      for (let at = text.indexOf(wanted); phrase && at >= 0; at = text.indexOf(wanted, at + 1)) {
        const [from, to] = quoted ? [at + 1, at + wanted.length - 1] : [at, at + wanted.length];
        for (let place = starts.findLastIndex((start) => start <= from); starts[place] < to; place++) {
          if (words[place]) found.add(place);
        }
      }
      return found;
    }
    const matches = ({ id, speaker }, lines) => !name || names(id) || names(speaker) || lines.some((own) => hits(own).size);
    return { hits, matches };
  }

  async function show() {
    const turn = ++latest;
    const set = sets[controls.set.selectedIndex];
    const cells = [controls.a, controls.b].map((choice) => set.cells[choice.value]).filter(Boolean);
    const shared = await (set.read ??= readSet(set));
    for (const cell of set.cells) if (!cells.includes(cell)) delete cell.read;
    const results = await Promise.all(cells.map((cell) => (cell.read ??= readCell(cell, shared))));
    if (turn !== latest) return;

    const search = searchFor(controls.search.value);
    const rows = [...shared.utterances.keys()].filter((row) =>
      search.matches(shared.utterances[row], [shared.utterances[row].ref, ...results.map((own) => own[row].hyp)]),
    );
    const [a, b] = [results[0], results.at(-1)];
    const rank = {
      id: (row) => row,
      errors: (row) => -a[row].errors,
      a: (row) => a[row].errors - b[row].errors,
      b: (row) => b[row].errors - a[row].errors,
    }[controls.order.value];
    rows.sort((first, second) => rank(first) - rank(second));

    page = Math.min(page, Math.max(0, Math.ceil(rows.length / PAGE) - 1));
    const [start, end] = [page * PAGE, Math.min(rows.length, (page + 1) * PAGE)];
    stop();
    byId("list").replaceChildren(
      ...rows.slice(start, end).map((row) => item(shared.utterances[row], results.map((own) => own[row]), search)),
    );
    byId("chosen").textContent = cells.map((cell, side) => `${"AB"[side]} is ${cell.name}.`).join(" ");
    byId("shown").textContent = rows.length
      ? `${start + 1} to ${end} of ${rows.length.toLocaleString("en")}`
      : "No utterance matches.";
    byId("previous").disabled = page === 0;
    byId("next").disabled = end === rows.length;
  }

  function offerCells() {
    const { cells } = sets[controls.set.selectedIndex];
    const options = () => cells.map((cell, number) => new Option(cell.name, number));
    controls.a.replaceChildren(...options());
    controls.b.replaceChildren(...options(), new Option("none", "none"));
    controls.b.selectedIndex = 1;
  }

  // Each option's value is the sentence that explains its cell.
  const explain = (menu) => (menu.nextElementSibling.textContent = menu.value);

  // The browser would restore the menus on Back without telling the list, so the page keeps them itself.
  function remember() {
    const values = Object.fromEntries([...controls].map((control) => [control.name, control.value]));
    const explained = explainers.map((menu) => menu.selectedIndex);
    try {
      history.replaceState({ values, page, explained }, "");
    } catch {} // Safari refuses when it is asked too often.
  }

  function restore({ values, page: number, explained }) {
    const put = (control) => {
      const offered = control.options && [...control.options].map((option) => option.value);
      if (!offered || offered.includes(values[control.name])) control.value = values[control.name];
    };
    put(controls.set);
    offerCells();
    [...controls].forEach(put);
    page = number;
    explainers.forEach((menu, place) => {
      menu.selectedIndex = menu.options[explained?.[place]]?.index ?? 0;
      explain(menu);
    });
  }

  function turnTo(number) {
    page = number;
    remember();
    return show();
  }

  const scrolled = () => byId("utterances").scrollIntoView();
  byId("previous").onclick = () => turnTo(page - 1).then(scrolled);
  byId("next").onclick = () => turnTo(page + 1).then(scrolled);
  byId("controls").onsubmit = (event) => event.preventDefault();
  controls.search.oninput = controls.a.onchange = controls.b.onchange = controls.order.onchange = () => turnTo(0);
  controls.set.onchange = () => {
    offerCells();
    turnTo(0);
  };
  for (const menu of explainers) {
    menu.onchange = () => {
      explain(menu);
      remember();
    };
  }
  for (const control of controls) control.setAttribute("autocomplete", "off");
  addEventListener("hashchange", remember);
  offerCells();
  if (history.state?.values) restore(history.state);
  show();
})();
