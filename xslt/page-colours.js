/* <![CDATA[ */
// Shows output in the colours that it asked a terminal for. Results have ESC as its picture.

const STYLE_CODE = /␛\[([\d;]*)m(?:␛\[K)?/;
const INKS = ["quiet", "failed", "passed", "skipped", "accent", "error", "known-failure", "text"];

function coloured(text) {
  let style = {};
  return text.split(STYLE_CODE).map((piece, n) => {
    if (n % 2) {
      style = restyled(style, piece.split(";").map(Number));
      return null;
    }
    if (!piece || !(style.ink || style.bold)) return piece;
    const settings = { style: Boolean(style.ink) && `color:var(--${style.ink})` };
    return make(style.bold ? "b" : "span", settings, piece);
  });
}

/** Only bold and the basic colours, in the page's own shades, which suit both of its themes. */
function restyled({ ink, bold }, codes) {
  while (codes.length) {
    const code = codes.shift();
    if (code === 38 || code === 48) codes.splice(0, codes[0] === 5 ? 2 : 4);
    if ([0, 1, 22].includes(code)) bold = code === 1;
    if (code === 0 || [3, 9].includes(Math.floor(code / 10))) ink = code ? INKS[code % 10] : "";
  }
  return { ink, bold };
}
/* ]]> */
