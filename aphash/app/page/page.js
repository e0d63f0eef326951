// File names and labels reach the page through textContent and attributes only.
const find = (selector, parent = document) => parent.querySelector(selector);
const RESULTS = 24;
const index = fetch("api/index").then((response) => response.json());
let latest = 0;

function say(text, failed = false) {
  find("#status").textContent = text;
  find("#status").classList.toggle("failed", failed);
}

function shade(attention) {
  const canvas = find("#looked canvas");
  [canvas.width, canvas.height] = [attention[0].length, attention.length];
  const values = attention.flat();
  const least = Math.min(...values);
  const pixels = new ImageData(canvas.width, canvas.height);
  values.forEach((value, place) => {
    pixels.data[4 * place + 3] = 220 * (1 - Math.sqrt((value - least) / (1 - least)));
  });
  canvas.getContext("2d").putImageData(pixels, 0, 0);
  find("#looked").hidden = values.length === 1; // a plain backbone has no attention
}

function card({ id, path, label, distance, similarity }) {
  const item = find("#result").content.cloneNode(true);
  find("img", item).src = `api/thumbnail/${id}`;
  find("strong", item).textContent = label ?? "";
  find(".name", item).textContent = path.split(/[\\/]/).pop();
  find(".distance", item).textContent = `distance ${distance}, ${Math.max(0, Math.round(100 * similarity))}% alike`;
  find("button", item).title = `Search by ${path}`;
  find("button", item).onclick = () => search(`api/search/${id}`);
  return item;
}

async function search(address, options) {
  const turn = ++latest;
  say("Searching…");
  try {
    const response = await fetch(`${address}?k=${RESULTS}`, options);
    const answer = await response.json();
    if (turn !== latest) return;
    if (!response.ok) return say(answer.detail, true);
    find("#preview").src = find("#looked img").src = answer.preview;
    find("#query").hidden = false;
    shade(answer.attention);
    find("#results").replaceChildren(...answer.results.map(card));
    say("Click a result to search by it.");
  } catch {
    say("The server did not answer. Is `aphash serve` still running?", true);
  }
}

async function upload(file) {
  if (!file) return;
  const { limit } = await index;
  if (file.size > limit) return say(`The file is over the limit of ${limit / 1e6} MB.`, true);
  search("api/search", { method: "POST", body: file });
}

find("#file").onchange = ({ target }) => {
  upload(target.files[0]);
  target.value = ""; // so that the same file can be chosen again
};
document.onpaste = (event) => upload(event.clipboardData.files[0]);
document.ondragover = (event) => event.preventDefault();
document.ondrop = (event) => {
  event.preventDefault();
  upload(event.dataTransfer.files[0]);
};
index.then(({ photos, bits }) => latest || say(`${photos.toLocaleString()} photos, ${bits} bits`));
